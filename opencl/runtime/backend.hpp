#pragma once

#include <CL/cl.h>

#include <cstddef>
#include <memory>
#include <vector>

#include "core/devices/runtime.hpp"
#include "opencl/runtime/compiler.hpp"
#include "opencl/runtime/kernel.hpp"
#include "opencl/runtime/queue.hpp"

namespace amasia::opencl {

/// Every variant of every operation. The build writes this function: see cmake/Registry.cmake.
Implementations implementations();

/// What kernels need to know of a device.
struct Traits {
  bool is_cpu = false;          ///< a few cores with wide vectors and caches, rather than many threads
  bool has_ptx = false;         ///< an NVIDIA GPU from Ampere on, whose compiler takes inline PTX
  bool has_hopper_ptx = false;  ///< with minima of two 16-bit integers at once, and the copy engine
  bool is_portable = false;     ///< kernels keep to standard OpenCL C
  std::size_t compute_units = 1;
  std::size_t local_bytes = 32 << 10;  ///< every device of the full profile has this much
};

class Runtime final : public amasia::Runtime {
 public:
  /// `queue` is in order.
  Runtime(const DeviceInfo& info, cl_command_queue queue);
  ~Runtime() override;

  [[nodiscard]] const Traits& traits() const { return traits_; }
  /// Lets tests run one kind of device's work shapes on another.
  void set_traits(const Traits& traits) { traits_ = traits; }
  /// Throws InputError for a tuning that does not suit the device.
  void configure(const KernelOptions& options);

  /// From the tuning, or else the default for this kind of device.
  [[nodiscard]] WorkShape choose_shape(const ShapeKey& key) const;
  /// The language of the code for CPUs, or of that for GPUs, such as "OpenCL C with PTX".
  [[nodiscard]] std::string dialect(bool for_cpu) const;

  /// Puts the helpers in runtime/ for its kind of code before the source.
  Program compile(Source source);
  /// The source with ALIGNED true and false, and the same GROUP. A CPU's loads need no alignment, so it has one form.
  ByAlignment<Program> compile_by_alignment(Source source);
  [[nodiscard]] const Compiler& compiler() const { return compiler_; }

  [[nodiscard]] CommandQueue& queue() const override { return *queue_; }
  [[nodiscard]] std::shared_ptr<DeviceQueue> open_queue() const override;
  Memory allocate_pinned(std::size_t bytes) override;
  /// OpenCL cannot say, so this knows only its own.
  [[nodiscard]] bool is_pinned(const std::byte* first, std::size_t bytes) const override;
  [[nodiscard]] Memory part_of(void* memory, std::size_t offset, std::size_t bytes) const override;
  [[nodiscard]] std::size_t alignment() const override;
  [[nodiscard]] bool handles_are_addresses() const override { return false; }
  [[nodiscard]] std::string usual_path() const override { return dialect(traits_.is_cpu); }

 private:
  Memory allocate_memory(std::size_t bytes) override;

  struct Handles;
  std::unique_ptr<Handles> handles_;
  std::unique_ptr<CommandQueue> queue_;
  Traits traits_;
  Compiler compiler_;
  TunedDevice tuning_;
  std::vector<std::pair<std::weak_ptr<void>, std::size_t>> pinned_;
};

}  // namespace amasia::opencl
