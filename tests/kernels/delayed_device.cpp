#include "tests/kernels/delayed_device.hpp"

#include <algorithm>
#include <cstring>

#include "amasia/openmp.hpp"
#include "core/streams/staging.hpp"

namespace amasia::test {

class DelayedQueue::Point final : public DeviceEvent {
 public:
  Point(DelayedQueue& own, std::size_t place) : queue(own), count(place) {}

  [[nodiscard]] bool is_done() const override { return queue.done_ >= count; }
  void wait() const override { queue.run_until(count); }

  DelayedQueue& queue;
  std::size_t count;
};

void DelayedQueue::add(std::function<void()> work) {
  waiting_.push_back(std::move(work));
  if (!is_delayed_) synchronize();
}

void DelayedQueue::run_until(std::size_t count) {
  while (done_ < count) {
    const std::function<void()> work = std::move(waiting_.front());
    waiting_.pop_front();
    ++done_;
    work();
  }
}

void DelayedQueue::fill(void* memory, std::uint8_t value, std::size_t bytes) {
  add([=] { std::memset(memory, value, bytes); });
}

std::shared_ptr<DeviceEvent> DelayedQueue::record() { return std::make_shared<Point>(*this, done_ + waiting_.size()); }

// Such a wait holds up this queue's later work too, so that the other queue stays behind until the host waits.
void DelayedQueue::wait_for(const DeviceEvent& event) {
  const auto& point = static_cast<const Point&>(event);
  waiting_.emplace_back([&other = point.queue, count = point.count] { other.run_until(count); });
  is_delayed_ |= !point.is_done();
}

void DelayedQueue::upload_rows(const Surface& from, const Surface& to) {
  add([=] { copy_on_host(from, to, 1); });
}

DelayedDevice::DelayedDevice(std::size_t delayed_queue, std::size_t memory_bytes)
    : Runtime({.backend = "delayed", .name = "a stand-in", .driver = "", .memory_bytes = memory_bytes}, {}),
      delayed_queue_(delayed_queue) {
  static_cast<void>(open_queue());
  const Device host = openmp::open(1);
  for (Implementation one : host.runtime()->implementations()) {
    one.build = [this, host, build = one.build](Runtime&, const std::any& operation, BatchSize input,
                                                Workspace&) -> Pipeline {
      const auto workspace = std::make_shared<Workspace>(*host.runtime(), input.frames);
      const Stages stages = build(*host.runtime(), operation, input, *workspace).stages;
      workspace->allocate_state();
      workspace->allocate_scratch();
      return {{"queued", [this, workspace, stages](const Operands& given) {
                 if (runs_left_-- == 0) throw DeviceError("the stand-in failed");
                 queue().add([workspace, stages, from = std::vector(given.inputs().begin(), given.inputs().end()),
                              to = std::vector(given.outputs().begin(), given.outputs().end()),
                              first = given.first_frame()] {
                   for (const Stage& stage : stages) stage.run({from, to, first});
                 });
               }}};
    };
    implementations().push_back(one);
  }
}

std::size_t DelayedDevice::bytes_in_use() const {
  std::size_t total = 0;
  for (const auto& [first, bytes] : allocations_) total += bytes;
  return total;
}

bool DelayedDevice::is_idle() const { return std::ranges::all_of(queues_, &DelayedQueue::is_idle); }

std::shared_ptr<DeviceQueue> DelayedDevice::open_queue() const {
  return queues_.emplace_back(std::make_shared<DelayedQueue>(queues_.size() == delayed_queue_));
}

bool DelayedDevice::is_pinned(const std::byte* first, std::size_t bytes) const {
  return std::ranges::any_of(
      allocations_, [&](const auto& one) { return one.first <= first && first + bytes <= one.first + one.second; });
}

Memory DelayedDevice::allocate_memory(std::size_t bytes) {
  const Memory memory = detail::allocate_host_memory(bytes);
  std::memset(memory.get(), 0xCD, bytes);
  allocations_[static_cast<const std::byte*>(memory.get())] = bytes;
  return {memory.get(), [this, memory](void* first) { allocations_.erase(static_cast<const std::byte*>(first)); }};
}

}  // namespace amasia::test
