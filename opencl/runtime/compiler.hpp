#pragma once

#include <CL/cl.h>

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/text/embedded.hpp"
#include "core/text/facts.hpp"
#include "opencl/runtime/kernel.hpp"

namespace amasia::opencl {

// Embedded at build time: this backend's .cl and .h files, and those of core/shared.
std::span<const EmbeddedFile> kernel_sources();
std::span<const EmbeddedFile> shared_headers();

/// Macros for a program, by name.
using Constants = std::vector<std::pair<std::string, Value>>;

struct Source {
  std::vector<std::string_view> files;  ///< named from the opencl folder
  Constants constants{};
  std::size_t group = 256;           ///< the GROUP that its kernels would like
  std::optional<bool> is_for_cpu{};  ///< which kind of code it is, unless that of the device
};

/// Builds programs for one queue's device, and keeps them, so that a second plan of a kind costs almost nothing.
class Compiler {
 public:
  explicit Compiler(cl_command_queue queue) : queue_(queue) {}

  /// It halves GROUP until the device can launch every kernel.
  const Program& compile(const Source& source);
  /// How many times the driver's compiler has run.
  [[nodiscard]] std::size_t builds() const { return builds_; }

 private:
  cl_command_queue queue_;
  std::map<std::string, Program> programs_;
  std::size_t builds_ = 0;
};

}  // namespace amasia::opencl
