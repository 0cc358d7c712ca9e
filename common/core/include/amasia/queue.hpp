// Transfers that do not wait, so that they can run beside a device's plans and beside each other.

#pragma once

#include <concepts>
#include <memory>
#include <type_traits>

#include "amasia/device.hpp"

namespace amasia {

namespace detail {
class DeviceEvent;
class DeviceQueue;
OwnedSurface allocate_pinned(const std::shared_ptr<Runtime>& runtime, BatchSize size, SampleType type);
}  // namespace detail

/// A shared handle to a point in a queue's work.
class Event {
 public:
  /// Whether the work before that point has finished.
  [[nodiscard]] bool is_done() const;
  void wait() const;

 private:
  friend class Queue;
  Event(Device device, std::shared_ptr<detail::DeviceEvent> event);
  [[nodiscard]] detail::DeviceEvent& event() const;

  Device device_;
  std::shared_ptr<detail::DeviceEvent> event_;
};

/// A shared handle to one of a device's in-order queues. Work on different queues runs in any order, unless events say
/// otherwise. OpenMP does each transfer at once.
class Queue {
 public:
  /// A further queue, for transfers.
  explicit Queue(const Device& device);
  /// The device's own, on which its plans run.
  static Queue of(const Device& device);

  // The host's side is an ImageView or a BatchView, which must stay as it is until the transfer has finished. Unless
  // its memory is pinned, the driver may wait.
  template <template <class> class View, class From, std::same_as<std::remove_const_t<From>> T>
  void upload(View<From> from, DeviceView<T> to) const {
    transfer_up(detail::host_surface(from), to.surface());
  }
  template <class From, template <class> class View, std::same_as<std::remove_const_t<From>> T>
  void download(DeviceView<From> from, View<T> to) const {
    transfer_down(from.surface(), detail::host_surface(to));
  }

  /// The point after all that has been queued so far.
  [[nodiscard]] Event record() const;
  /// Later work on this queue waits for an event of the same device. The caller does not.
  void wait_for(const Event& event) const;
  void synchronize() const;

 private:
  Queue(Device device, std::shared_ptr<detail::DeviceQueue> queue);
  void transfer_up(const detail::Surface& from, const detail::Surface& to) const;
  void transfer_down(const detail::Surface& from, const detail::Surface& to) const;
  [[nodiscard]] detail::DeviceQueue& queue() const;

  Device device_;
  std::shared_ptr<detail::DeviceQueue> queue_;
};

/// A shared handle to frames in host memory that a device transfers at full speed, and without waiting. They have no
/// gaps.
template <class T>
class PinnedBatch {
 public:
  /// The pixels start out undefined.
  PinnedBatch(const Device& device, BatchSize size)
      : owned_(detail::allocate_pinned(device.runtime(), size, SampleType::of<T>())) {}

  [[nodiscard]] BatchSize size() const { return owned_.surface.batch_size(); }
  [[nodiscard]] T* data() const { return static_cast<T*>(owned_.memory.get()); }
  [[nodiscard]] BatchView<T> view() const { return {data(), size(), size().frame.cols, size().frame.pixels()}; }
  [[nodiscard]] ImageView<T> frame(std::size_t index) const { return view().frame(index); }

 private:
  detail::OwnedSurface owned_;
};

}  // namespace amasia
