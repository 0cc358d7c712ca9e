#pragma once

#include <memory>
#include <optional>

#include "core/devices/runtime.hpp"
#include "cuda/runtime/queue.hpp"

namespace amasia::cuda {

/// Every variant of every operation. The build writes this function: see cmake/Registry.cmake.
Implementations implementations();

class Runtime final : public amasia::Runtime {
 public:
  /// Creates a stream of its own, unless it is lent one. A null one is CUDA's default stream.
  explicit Runtime(const DeviceInfo& info, std::optional<CUstream_st*> lent = {});

  /// Also makes this device the current one, as queuing work on its stream requires.
  [[nodiscard]] CUstream_st* stream() const { return queue_->stream(); }

  [[nodiscard]] StreamQueue& queue() const override { return *queue_; }
  [[nodiscard]] std::shared_ptr<DeviceQueue> open_queue() const override;
  /// The device's own stream may be busy, or being captured.
  [[nodiscard]] DeviceQueue& queue_for_set_up() override;
  Memory allocate_pinned(std::size_t bytes) override;
  [[nodiscard]] bool is_pinned(const std::byte* first, std::size_t bytes) const override;
  /// Which of the build's architectures runs here.
  [[nodiscard]] std::string usual_path() const override;
  /// The pipeline, with the kernels that a plan chose in its path.
  [[nodiscard]] Pipeline described(Pipeline pipeline, const std::string& choice) const {
    return with_path(std::move(pipeline), usual_path() + ", " + choice);
  }

 private:
  Memory allocate_memory(std::size_t bytes) override;
  void make_current() const { static_cast<void>(stream()); }

  std::unique_ptr<StreamQueue> queue_;
  std::shared_ptr<DeviceQueue> set_up_;
};

}  // namespace amasia::cuda
