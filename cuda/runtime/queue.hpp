#pragma once

#include <memory>
#include <string_view>

#include "core/devices/device_queue.hpp"

struct CUstream_st;
struct CUevent_st;

namespace amasia::cuda {

/// A stream. Using it makes its device the current one.
class StreamQueue final : public DeviceQueue {
 public:
  /// A new one, which waits for the default stream or does not.
  StreamQueue(int device, bool is_blocking);
  /// The caller's. A null one is CUDA's default stream. Throws InputError for one of another device.
  StreamQueue(int device, CUstream_st* lent);

  [[nodiscard]] CUstream_st* stream() const;
  /// Throws InputError if the stream is being captured. Waiting for it would ruin the caller's graph.
  void refuse_capture(std::string_view cause) const;

  void fill(void* memory, std::uint8_t value, std::size_t bytes) override;
  std::shared_ptr<DeviceEvent> record() override;
  void wait_for(const DeviceEvent& event) override;
  void synchronize() override;
  [[nodiscard]] std::uintptr_t stream_number() const override { return reinterpret_cast<std::uintptr_t>(stream()); }
  void check_can_wait() const override { refuse_capture("a wait for the device"); }

 private:
  void upload_rows(const Surface& from, const Surface& to) override;
  void download_rows(const Surface& from, const Surface& to) override { upload_rows(from, to); }

  int device_;
  std::shared_ptr<CUstream_st> stream_;
};

/// On the current device, which is `device`.
std::shared_ptr<CUevent_st> create_event(int device, bool is_timed);

}  // namespace amasia::cuda
