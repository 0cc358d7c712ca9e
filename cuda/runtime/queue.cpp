#include "cuda/runtime/queue.hpp"

#include <fmt/format.h>

#include "amasia/error.hpp"
#include "cuda/runtime/check.hpp"
#include "cuda/runtime/driver.hpp"

namespace amasia::cuda {
namespace {

class StreamEvent final : public DeviceEvent {
 public:
  explicit StreamEvent(int device) : device_(device), event_(create_event(device, false)) {}

  [[nodiscard]] cudaEvent_t handle() const { return event_.get(); }

  [[nodiscard]] bool is_done() const override {
    const DeviceScope scope(device_);
    const cudaError_t status = cudaEventQuery(handle());
    if (status != cudaErrorNotReady) check(status, "finish its work");
    return status == cudaSuccess;
  }

  void wait() const override {
    const DeviceScope scope(device_);
    check(cudaEventSynchronize(handle()), "finish its work");
  }

 private:
  int device_;
  std::shared_ptr<CUevent_st> event_;
};

}  // namespace

std::shared_ptr<CUevent_st> create_event(int device, bool is_timed) {
  cudaEvent_t created = nullptr;
  check(cudaEventCreateWithFlags(&created, is_timed ? cudaEventDefault : cudaEventDisableTiming), "create an event");
  return owned_on(device, created, cudaEventDestroy);
}

StreamQueue::StreamQueue(int device, bool is_blocking) : device_(device) {
  check(select_device(device), "select the device");
  cudaStream_t created = nullptr;
  check(cudaStreamCreateWithFlags(&created, is_blocking ? cudaStreamDefault : cudaStreamNonBlocking),
        "create a stream");
  stream_ = owned_on(device, created, cudaStreamDestroy);
}

StreamQueue::StreamQueue(int device, cudaStream_t lent) : device_(device), stream_(std::shared_ptr<void>(), lent) {
  check(select_device(device), "select the device");
  // An event can be recorded only on a stream of its own device.
  if (cudaEventRecord(create_event(device, false).get(), lent) == cudaSuccess) return;
  throw InputError(
      fmt::format("the stream is not one of CUDA device {}: {}", device, cudaGetErrorString(cudaGetLastError())));
}

cudaStream_t StreamQueue::stream() const {
  check(select_device(device_), "select the device");
  return stream_.get();
}

void StreamQueue::refuse_capture(std::string_view cause) const {
  cudaStreamCaptureStatus status{};
  check(cudaStreamIsCapturing(stream(), &status), "describe the stream");
  if (status != cudaStreamCaptureStatusNone) throw InputError(fmt::format("a CUDA graph cannot capture {}", cause));
}

// Addresses tell CUDA the direction.
void StreamQueue::upload_rows(const Surface& from, const Surface& to) {
  const void* source = view_of<const std::byte>(from).data;
  void* target = view_of<std::byte>(to).data;
  const std::size_t width = from.row_bytes();
  const std::size_t rows = from.size.rows;
  check(from.pitch == width && to.pitch == width
            ? cudaMemcpyAsync(target, source, width * rows, cudaMemcpyDefault, stream())
            : cudaMemcpy2DAsync(target, to.pitch, source, from.pitch, width, rows, cudaMemcpyDefault, stream()),
        "transfer an image");
}

void StreamQueue::fill(void* memory, std::uint8_t value, std::size_t bytes) {
  check(cudaMemsetAsync(memory, value, bytes, stream()), "fill memory");
}

std::shared_ptr<DeviceEvent> StreamQueue::record() {
  cudaStream_t own = stream();
  auto event = std::make_shared<StreamEvent>(device_);
  check(cudaEventRecord(event->handle(), own), "record an event");
  return event;
}

void StreamQueue::wait_for(const DeviceEvent& event) {
  check(cudaStreamWaitEvent(stream(), static_cast<const StreamEvent&>(event).handle()), "wait for an event");
}

void StreamQueue::synchronize() {
  check_can_wait();
  check(cudaStreamSynchronize(stream()), "finish its work");
}

}  // namespace amasia::cuda
