#include "opencl/runtime/queue.hpp"

#include <algorithm>
#include <array>

#include "opencl/runtime/errors.hpp"

namespace amasia::opencl {
namespace {

using Triple = std::array<std::size_t, 3>;

cl_mem buffer_of(const Surface& surface) { return static_cast<cl_mem>(surface.memory); }
bool are_dense(const Surface& a, const Surface& b) { return a.pitch == a.row_bytes() && b.pitch == b.row_bytes(); }

/// `whole` and `rectangle` are OpenCL's two ways to write, or its two ways to read.
cl_int transfer(cl_command_queue queue, const Surface& device, const Surface& host, auto whole, auto rectangle) {
  std::byte* const pixels = view_of<std::byte>(host).data;
  if (are_dense(device, host))
    return whole(queue, buffer_of(device), CL_FALSE, device.offset, device.span_bytes(), pixels, 0, nullptr, nullptr);
  // NVIDIA's driver wants a whole pitch for a rectangle's last row, and a caller's buffer may end sooner.
  std::size_t buffer_bytes = 0;
  check(clGetMemObjectInfo(buffer_of(device), CL_MEM_SIZE, sizeof(buffer_bytes), &buffer_bytes, nullptr),
        "describe a buffer");
  const std::size_t rows = std::min(device.size.rows, (buffer_bytes - device.offset) / device.pitch);
  if (rows < device.size.rows) {
    const cl_int status = whole(queue, buffer_of(device), CL_FALSE, device.offset + rows * device.pitch,
                                device.row_bytes(), pixels + rows * host.pitch, 0, nullptr, nullptr);
    if (status != CL_SUCCESS || rows == 0) return status;
  }
  const Triple origin{device.offset % device.pitch, device.offset / device.pitch, 0};
  return rectangle(queue, buffer_of(device), CL_FALSE, origin.data(), Triple{}.data(),
                   Triple{device.row_bytes(), rows, 1}.data(), device.pitch, 0, host.pitch, 0, pixels, 0, nullptr,
                   nullptr);
}

class Marker final : public DeviceEvent {
 public:
  explicit Marker(cl_command_queue queue) {
    check(clEnqueueMarkerWithWaitList(queue, 0, nullptr, &event_), "queue a marker");
  }
  ~Marker() override { clReleaseEvent(event_); }

  [[nodiscard]] const cl_event& handle() const { return event_; }

  [[nodiscard]] bool is_done() const override {
    cl_int status = CL_QUEUED;
    check(clGetEventInfo(event_, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status, nullptr), "read an event");
    if (status < 0) check(status, "finish its work");
    return status == CL_COMPLETE;
  }

  void wait() const override { check(clWaitForEvents(1, &event_), "finish its work"); }

 private:
  cl_event event_ = nullptr;
};

}  // namespace

CommandQueue::CommandQueue(cl_command_queue queue) : queue_(queue) {
  check(clRetainCommandQueue(queue), "keep a queue");
}

CommandQueue::~CommandQueue() {
  clFinish(queue_);
  clReleaseCommandQueue(queue_);
}

void CommandQueue::upload_rows(const Surface& from, const Surface& to) {
  check(transfer(queue_, to, from, clEnqueueWriteBuffer, clEnqueueWriteBufferRect), "upload an image");
}

void CommandQueue::download_rows(const Surface& from, const Surface& to) {
  check(transfer(queue_, from, to, clEnqueueReadBuffer, clEnqueueReadBufferRect), "download an image");
}

void CommandQueue::fill(void* memory, std::uint8_t value, std::size_t bytes) {
  const cl_uint pattern = value * 0x01010101U;
  check(clEnqueueFillBuffer(queue_, static_cast<cl_mem>(memory), &pattern, bytes % 4 == 0 ? 4 : 1, 0, bytes, 0, nullptr,
                            nullptr),
        "fill a buffer");
}

std::shared_ptr<DeviceEvent> CommandQueue::record() {
  auto marker = std::make_shared<Marker>(queue_);
  // A driver may hold work back, and another queue would then wait for ever.
  check(clFlush(queue_), "start its work");
  return marker;
}

void CommandQueue::wait_for(const DeviceEvent& event) {
  check(clEnqueueBarrierWithWaitList(queue_, 1, &static_cast<const Marker&>(event).handle(), nullptr),
        "wait for an event");
}

void CommandQueue::synchronize() { check(clFinish(queue_), "finish its work"); }

}  // namespace amasia::opencl
