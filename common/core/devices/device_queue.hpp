#pragma once

#include <cstdint>
#include <memory>

#include "amasia/queue.hpp"
#include "core/devices/surfaces.hpp"

namespace amasia {

using detail::DeviceEvent;
using detail::DeviceQueue;

/// What stands behind an Event.
class detail::DeviceEvent {
 public:
  DeviceEvent() = default;
  DeviceEvent(const DeviceEvent&) = delete;
  DeviceEvent& operator=(const DeviceEvent&) = delete;
  virtual ~DeviceEvent() = default;

  [[nodiscard]] virtual bool is_done() const = 0;
  virtual void wait() const = 0;
};

/// What stands behind a Queue. Work is queued in order, and may finish after the call returns.
class detail::DeviceQueue {
 public:
  DeviceQueue() = default;
  DeviceQueue(const DeviceQueue&) = delete;
  DeviceQueue& operator=(const DeviceQueue&) = delete;
  virtual ~DeviceQueue() = default;

  void upload(const Surface& from, const Surface& to);
  void download(const Surface& from, const Surface& to);
  virtual void fill(void* memory, std::uint8_t value, std::size_t bytes) = 0;

  virtual std::shared_ptr<DeviceEvent> record() = 0;
  virtual void wait_for(const DeviceEvent& event) = 0;
  virtual void synchronize() = 0;
  /// CUDA's stream, as Python's libraries take it. It is 0 in the other backends.
  [[nodiscard]] virtual std::uintptr_t stream_number() const { return 0; }
  /// Throws InputError if synchronize() would, so that a transfer is refused before it is queued.
  virtual void check_can_wait() const {}

 protected:
  // Each of these surfaces is one image, of any height.
  virtual void upload_rows(const Surface& from, const Surface& to) = 0;
  virtual void download_rows(const Surface& from, const Surface& to) = 0;
};

}  // namespace amasia
