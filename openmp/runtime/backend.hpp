#pragma once

#include <cstddef>

#include "core/devices/runtime.hpp"
#include "openmp/runtime/queue.hpp"

namespace amasia::openmp {

/// Every variant of every operation. The build writes this function: see cmake/Registry.cmake.
Implementations implementations();

class Runtime final : public amasia::Runtime {
 public:
  explicit Runtime(const DeviceInfo& info);

  [[nodiscard]] Team team() const { return {info().threads}; }
  /// Whether an output this large should bypass the caches, which saves reading each line before it is overwritten.
  [[nodiscard]] bool should_stream(std::size_t bytes) const;

  [[nodiscard]] HostQueue& queue() const override { return *queue_; }
  [[nodiscard]] std::shared_ptr<DeviceQueue> open_queue() const override { return std::make_shared<HostQueue>(team()); }
  Memory allocate_pinned(std::size_t bytes) override { return allocate_memory(bytes); }
  [[nodiscard]] bool is_host() const override { return true; }

 private:
  Memory allocate_memory(std::size_t bytes) override;

  std::unique_ptr<HostQueue> queue_;
  std::size_t large_buffers_ = 0;
};

/// Gives the vector target as their kernel path.
Implementations vectorized(Implementations all);

}  // namespace amasia::openmp
