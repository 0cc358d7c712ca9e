#pragma once

#include <CL/cl.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/kernels/strips.hpp"
#include "core/runtime.hpp"

namespace amasia::opencl {

/// Throws DeviceError unless `status` is success. `action` completes "OpenCL could not ...".
void check(cl_int status, std::string_view action);

/// Macros for a program, by name.
using Constants = std::vector<std::pair<std::string, Value>>;

/// Work-items in all, and in a group. The total is rounded up to whole groups.
struct Range {
  std::array<std::size_t, 2> items;
  std::array<std::size_t, 2> group;
};

inline Range line_of(std::size_t items, std::size_t group) { return {{items, 1}, {group, 1}}; }

/// One work-item a pixel.
inline Range pixels_of(Size size) { return {{size.cols, size.rows}, {32, 8}}; }

/// True if all rows start on 16-byte boundaries, and the buffer reaches to the boundary after the last.
bool is_aligned(const Surface& surface);

class Kernel {
 public:
  Kernel(std::shared_ptr<_cl_kernel> kernel, cl_command_queue queue) : kernel_(std::move(kernel)), queue_(queue) {}

  /// Sets the arguments. A Surface becomes two: a pointer and its Layout.
  template <class... Arguments>
  void bind(const Arguments&... arguments) const {
    cl_uint index = 0;
    (set(index, arguments), ...);
  }
  void enqueue(const Range& range) const;

  template <class... Arguments>
  void operator()(const Range& range, const Arguments&... arguments) const {
    bind(arguments...);
    enqueue(range);
  }

 private:
  template <class Plain>
    requires std::is_trivially_copyable_v<Plain>
  void set(cl_uint& index, const Plain& value) const {
    set_bytes(index, static_cast<const void*>(&value), sizeof(value));
  }
  void set(cl_uint& index, const Memory& buffer) const { set(index, buffer.get()); }
  void set(cl_uint& index, const Surface& image) const;
  void set_bytes(cl_uint& index, const void* value, std::size_t bytes) const;

  std::shared_ptr<_cl_kernel> kernel_;
  cl_command_queue queue_;
};

class Program {
 public:
  Program(std::shared_ptr<_cl_program> program, cl_command_queue queue) : program_(std::move(program)), queue_(queue) {}

  [[nodiscard]] Kernel kernel(const std::string& name) const;

 private:
  std::shared_ptr<_cl_program> program_;
  cl_command_queue queue_;
};

/// The kernels `NAME_aligned`, which needs is_aligned() of its input, and `NAME_anywhere`.
class KernelByAlignment {
 public:
  /// A CPU's loads need no alignment, so its programs have the one kernel `NAME`.
  KernelByAlignment(const Program& program, const std::string& name, bool one_kernel = false)
      : aligned_(program.kernel(one_kernel ? name : name + "_aligned")),
        anywhere_(program.kernel(one_kernel ? name : name + "_anywhere")) {}

  template <class... Arguments>
  void operator()(const Range& range, const Surface& input, const Arguments&... arguments) const {
    (is_aligned(input) ? aligned_ : anywhere_)(range, input, arguments...);
  }

 private:
  Kernel aligned_;
  Kernel anywhere_;
};

}  // namespace amasia::opencl
