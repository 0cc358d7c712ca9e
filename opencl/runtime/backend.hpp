#pragma once

#include <CL/cl.h>

#include <cstddef>
#include <memory>
#include <vector>

#include "core/devices/runtime.hpp"
#include "opencl/runtime/compiler.hpp"
#include "opencl/runtime/kernel.hpp"

namespace amasia::opencl {

Backend backend();
/// Every variant of every operation. The build writes this function: see cmake/Registry.cmake.
Implementations implementations();

/// What kernels need to know of a device.
struct Traits {
  bool is_cpu = false;       ///< a few cores with wide vectors and caches, rather than many threads
  bool has_ptx = false;      ///< an NVIDIA GPU from Ampere on, whose compiler takes inline PTX
  bool is_portable = false;  ///< kernels keep to standard OpenCL C
  std::size_t compute_units = 1;
  std::size_t local_bytes = 32 << 10;  ///< every device of the full profile has this much
};

class Runtime final : public amasia::Runtime {
 public:
  /// `queue` is in order. time() needs it to have profiling enabled.
  Runtime(const DeviceInfo& info, cl_command_queue queue);
  ~Runtime() override;

  [[nodiscard]] const Traits& traits() const { return traits_; }
  /// Lets tests run one kind of device's work shapes on another.
  void set_traits(const Traits& traits) { traits_ = traits; }
  [[nodiscard]] cl_command_queue queue() const;

  /// From the tuning, or else the default for this kind of device.
  WorkShape choose_shape(const ShapeKey& key);
  /// The language of the code for CPUs, or of that for GPUs, such as "OpenCL C with PTX".
  [[nodiscard]] std::string dialect(bool for_cpu) const;

  /// Puts the helpers in runtime/ for its kind of code before the source.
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
  [[nodiscard]] std::string usual_path() const override { return dialect(traits_.is_cpu); }
  void configure(const KernelOptions& options) override;
  [[nodiscard]] std::optional<ShapeChoices> last_choices() const override;

 private:
  Memory allocate_memory(std::size_t bytes) override;
  void upload_rows(const Surface& from, const Surface& to) override;
  void download_rows(const Surface& from, const Surface& to) override;

  struct Handles;
  std::unique_ptr<Handles> handles_;
  Traits traits_;
  Compiler compiler_;
  TunedDevice tuning_;
  std::optional<ShapeKey> last_key_;
};

}  // namespace amasia::opencl
