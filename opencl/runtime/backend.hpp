#pragma once

#include <CL/cl.h>

#include <cstddef>
#include <memory>
#include <vector>

#include "core/runtime.hpp"
#include "opencl/runtime/compiler.hpp"
#include "opencl/runtime/kernel.hpp"

namespace amasia::opencl {

Backend backend();
/// Every variant of every operation. The build writes this function: see cmake/Registry.cmake.
Implementations implementations();

/// What tuned variants choose their work shapes from.
struct Traits {
  bool is_cpu = false;   ///< a few cores with wide vectors and caches, rather than many threads
  bool has_ptx = false;  ///< an NVIDIA GPU from Ampere on, whose compiler takes inline PTX
  std::size_t compute_units = 1;
  std::size_t local_bytes = 32 << 10;  ///< every device of the full profile has this much
};

/// Work-items in a group of a tuned kernel that needs no particular number.
inline std::size_t group_size(const Traits& device) { return device.is_cpu ? 8 : 128; }

/// Pieces of rows, for a CPU's work-items to walk along.
inline Strips row_pieces(BatchSize size) { return cut_into_strips(size, 8192, 1); }

class Runtime final : public amasia::Runtime {
 public:
  /// `queue` is in order. time() needs it to have profiling enabled.
  Runtime(const DeviceInfo& info, cl_command_queue queue);
  ~Runtime() override;

  [[nodiscard]] const Traits& traits() const { return traits_; }
  /// Lets tests run one kind of device's work shapes on another.
  void set_traits(const Traits& traits) { traits_ = traits; }
  [[nodiscard]] cl_command_queue queue() const;

  /// Puts the helpers in runtime/ for this kind of device before the source.
  Program compile(Source source);
  /// The source with ALIGNED true and false, and the same GROUP. A CPU's loads need no alignment, so it has one form.
  ByAlignment<Program> compile_by_alignment(Source source);
  [[nodiscard]] const Compiler& compiler() const { return compiler_; }

  Memory allocate_pinned(std::size_t bytes) override;
  void fill(void* memory, std::uint8_t value, std::size_t bytes) override;
  void copy(void* from, void* to, std::size_t bytes) override;
  void read(void* memory, std::size_t bytes) override;
  std::vector<double> time(std::span<const Work> regions) override;
  void synchronize() override;
  [[nodiscard]] bool handles_are_addresses() const override { return false; }
  [[nodiscard]] Facts facts() const override;

 private:
  Memory allocate_memory(std::size_t bytes) override;
  void upload_rows(const Surface& from, const Surface& to) override;
  void download_rows(const Surface& from, const Surface& to) override;

  struct Handles;
  std::unique_ptr<Handles> handles_;
  Traits traits_;
  Compiler compiler_;
};

}  // namespace amasia::opencl
