// A stand-in for a GPU, on OpenMP's kernels. One of its queues does nothing until somebody waits for it, so a missing
// wait is sure to show.

#pragma once

#include <deque>
#include <functional>
#include <map>

#include "core/devices/runtime.hpp"

namespace amasia::test {

class DelayedQueue final : public DeviceQueue {
 public:
  explicit DelayedQueue(bool is_delayed) : is_delayed_(is_delayed) {}

  void add(std::function<void()> work);
  [[nodiscard]] bool is_idle() const { return waiting_.empty(); }

  void fill(void* memory, std::uint8_t value, std::size_t bytes) override;
  std::shared_ptr<DeviceEvent> record() override;
  void wait_for(const DeviceEvent& event) override;
  void synchronize() override { run_until(done_ + waiting_.size()); }

 private:
  class Point;
  void upload_rows(const Surface& from, const Surface& to) override;
  void download_rows(const Surface& from, const Surface& to) override { upload_rows(from, to); }
  void run_until(std::size_t count);

  bool is_delayed_;
  std::deque<std::function<void()>> waiting_;
  std::size_t done_ = 0;
};

class DelayedDevice final : public Runtime {
 public:
  /// Its own queue is number 0, and those that are opened follow.
  explicit DelayedDevice(std::size_t delayed_queue, std::size_t memory_bytes = std::size_t{1} << 30);

  /// On the device and pinned.
  [[nodiscard]] std::size_t bytes_in_use() const;
  [[nodiscard]] bool is_idle() const;
  /// So many more runs of a kernel succeed.
  void fail_after(std::size_t runs) { runs_left_ = runs; }

  [[nodiscard]] DelayedQueue& queue() const override { return *queues_.front(); }
  [[nodiscard]] std::shared_ptr<DeviceQueue> open_queue() const override;
  Memory allocate_pinned(std::size_t bytes) override { return allocate_memory(bytes); }
  [[nodiscard]] bool is_pinned(const std::byte* first, std::size_t bytes) const override;

 private:
  Memory allocate_memory(std::size_t bytes) override;

  std::size_t delayed_queue_;
  mutable std::vector<std::shared_ptr<DelayedQueue>> queues_;
  std::map<const std::byte*, std::size_t> allocations_;
  std::size_t runs_left_ = SIZE_MAX;
};

}  // namespace amasia::test
