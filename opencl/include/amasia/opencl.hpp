#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "amasia/device.hpp"

// The types behind cl_command_queue and cl_mem. Declaring them leaves the choice of OpenCL headers to the caller.
struct _cl_command_queue;  // NOLINT(bugprone-reserved-identifier)
struct _cl_mem;            // NOLINT(bugprone-reserved-identifier)

namespace amasia::opencl {

/// The devices of all platforms. Throws DeviceError, with the reason, if there is none.
std::vector<DeviceInfo> devices();

/// Without an index, the first GPU, or else the first device.
Device open(std::optional<int> index = {});

/// A device whose work goes to the caller's own in-order queue, and whose buffers are in that queue's context.
Device on_queue(_cl_command_queue* queue);

/// The device's in-order queue. clGetCommandQueueInfo() gives its context.
_cl_command_queue* queue(const Device& device);

namespace detail {
amasia::detail::Surface adopt(const Device& device, const amasia::detail::Surface& surface);
}

/// Lets plans work on a buffer of the device's context. `stride` and `offset` count samples. Any values work, and rows
/// that start on 16-byte boundaries are fastest.
template <class T>
DeviceView<T> view(const Device& device, _cl_mem* buffer, Size size, std::size_t stride, std::size_t offset = 0) {
  return DeviceView<T>(
      detail::adopt(device, {nullptr, buffer, offset * sizeof(T), stride * sizeof(T), sizeof(T), size}));
}

}  // namespace amasia::opencl
