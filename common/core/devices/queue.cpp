#include "amasia/queue.hpp"

#include <fmt/format.h>

#include "amasia/error.hpp"
#include "core/devices/runtime.hpp"
#include "core/text/format.hpp"

namespace amasia {
namespace {

void check_transfer(const Runtime& runtime, const Surface& host, const Surface& device) {
  check_layout(host);
  if (device.owner != &runtime) throw InputError("the image belongs to another device than the queue");
  if (host.batch_size() != device.batch_size()) {
    throw InputError(fmt::format("the host image is {}, but the device image is {}", format_size(host.batch_size()),
                                 format_size(device.batch_size())));
  }
}

void checked_upload(const Runtime& runtime, DeviceQueue& queue, const Surface& from, const Surface& to) {
  check_transfer(runtime, from, to);
  if (frames_overlap(to)) throw InputError("the frames to upload into overlap each other");
  queue.upload(from, to);
}

void checked_download(const Runtime& runtime, DeviceQueue& queue, const Surface& from, const Surface& to) {
  check_transfer(runtime, to, from);
  if (frames_overlap(to)) throw InputError("the frames to download into overlap each other");
  queue.download(from, to);
}

/// Calls `copy(from, to)` with single images: one tall one if it can, and otherwise each frame.
template <class Copy>
void copy_frames(const Surface& from, const Surface& to, const Copy& copy) {
  if (is_stacked(from) && is_stacked(to)) {
    copy(as_one_image(from), as_one_image(to));
  } else {
    for (std::size_t i = 0; i < from.frames; ++i) copy(select_frames(from, i, 1), select_frames(to, i, 1));
  }
}

}  // namespace

namespace detail {

void DeviceQueue::upload(const Surface& from, const Surface& to) {
  copy_frames(from, to, [&](const Surface& source, const Surface& target) { upload_rows(source, target); });
}

void DeviceQueue::download(const Surface& from, const Surface& to) {
  copy_frames(from, to, [&](const Surface& source, const Surface& target) { download_rows(source, target); });
}

void upload(Runtime& runtime, const Surface& from, const Surface& to) {
  runtime.queue().check_can_wait();
  checked_upload(runtime, runtime.queue(), from, to);
  runtime.queue().synchronize();
}

void download(Runtime& runtime, const Surface& from, const Surface& to) {
  runtime.queue().check_can_wait();
  checked_download(runtime, runtime.queue(), from, to);
  runtime.queue().synchronize();
}

OwnedSurface allocate_pinned(const std::shared_ptr<Runtime>& runtime, BatchSize size, SampleType type) {
  check_batch_size(size);
  const Memory memory = runtime->allocate_pinned(size.pixels() * type.bytes);
  return {runtime, memory, surface_in(memory.get(), 0, type, size, size.frame.cols, size.frame.pixels())};
}

}  // namespace detail

Event::Event(Device device, std::shared_ptr<DeviceEvent> event)
    : device_(std::move(device)), event_(std::move(event)) {}

DeviceEvent& Event::event() const { return event_ ? *event_ : throw InputError("the event has been moved from"); }
bool Event::is_done() const { return event().is_done(); }
void Event::wait() const { event().wait(); }

Queue::Queue(Device device, std::shared_ptr<DeviceQueue> queue)
    : device_(std::move(device)), queue_(std::move(queue)) {}
Queue::Queue(const Device& device) : Queue(device, device.runtime()->open_queue()) {}
Queue Queue::of(const Device& device) { return {device, {device.runtime(), &device.runtime()->queue()}}; }

DeviceQueue& Queue::queue() const { return queue_ ? *queue_ : throw InputError("the queue has been moved from"); }

void Queue::transfer_up(const Surface& from, const Surface& to) const {
  DeviceQueue& own = queue();
  checked_upload(*device_.runtime(), own, from, to);
}

void Queue::transfer_down(const Surface& from, const Surface& to) const {
  DeviceQueue& own = queue();
  checked_download(*device_.runtime(), own, from, to);
}

Event Queue::record() const { return {device_, queue().record()}; }

void Queue::wait_for(const Event& event) const {
  DeviceQueue& own = queue();
  const DeviceEvent& awaited = event.event();
  if (event.device_.runtime() != device_.runtime())
    throw InputError("the event belongs to another device than the queue");
  own.wait_for(awaited);
}

void Queue::synchronize() const { queue().synchronize(); }

}  // namespace amasia
