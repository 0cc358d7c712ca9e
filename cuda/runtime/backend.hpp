#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/devices/runtime.hpp"

struct CUstream_st;
struct CUevent_st;

namespace amasia::cuda {

Backend backend();
/// Every variant of every operation. The build writes this function: see cmake/Registry.cmake.
Implementations implementations();

class Runtime final : public amasia::Runtime {
 public:
  /// Creates a stream of its own, unless it is lent one. A null one is CUDA's default stream.
  explicit Runtime(const DeviceInfo& info, std::optional<CUstream_st*> lent = {});

  /// Also makes this device the current one, as queuing work on its stream requires.
  [[nodiscard]] CUstream_st* stream() const;

  /// Throws InputError if the stream is being captured. Waiting for it would ruin the caller's graph.
  void refuse_capture(std::string_view cause) const;
  /// A copy that is complete on return. It goes past the stream, which may be busy or being captured.
  Memory upload_constants(std::span<const std::byte> bytes);

  Memory allocate_pinned(std::size_t bytes) override;
  void fill(void* memory, std::uint8_t value, std::size_t bytes) override;
  void copy(void* from, void* to, std::size_t bytes) override;
  void read(void* memory, std::size_t bytes) override;
  std::vector<double> time(std::span<const Work> regions) override;
  void synchronize() override;
  [[nodiscard]] Facts facts() const override;
  /// Which of the build's architectures runs here.
  [[nodiscard]] std::string usual_path() const override;
  /// The pipeline, with the kernels that a plan chose in its path.
  [[nodiscard]] Pipeline described(Pipeline pipeline, const std::string& choice) const {
    return with_path(std::move(pipeline), usual_path() + ", " + choice);
  }

 private:
  Memory allocate_memory(std::size_t bytes) override;
  void upload_rows(const Surface& from, const Surface& to) override;
  void download_rows(const Surface& from, const Surface& to) override { upload_rows(from, to); }
  void make_current() const;

  std::shared_ptr<CUstream_st> stream_;
  std::vector<std::shared_ptr<CUevent_st>> marks_;
};

}  // namespace amasia::cuda
