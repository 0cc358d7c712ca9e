#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "amasia/buffer.hpp"
#include "amasia/tuning.hpp"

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

/// Applies to the plans that are made on the device from now on. Throws InputError, and changes nothing, if the tuning
/// is for another device or has a value out of range.
void configure(const Device& device, const KernelOptions& options);

/// The device's in-order queue. clGetCommandQueueInfo() gives its context.
_cl_command_queue* queue(const Device& device);

namespace detail {
amasia::detail::Surface adopt(const Device& device, const amasia::detail::Surface& surface);
}

/// Lets plans work on a buffer of the device's context. The strides and the offset count samples, and any values work.
template <class T>
DeviceView<T> view(const Device& device, _cl_mem* buffer, BatchSize size, std::size_t stride, std::size_t frame_stride,
                   std::size_t offset) {
  return DeviceView<T>(detail::adopt(
      device, amasia::detail::surface_in(buffer, offset, SampleType::of<T>(), size, stride, frame_stride)));
}

template <class T>
DeviceView<T> view(const Device& device, _cl_mem* buffer, Size size, std::size_t stride, std::size_t offset = 0) {
  return view<T>(device, buffer, BatchSize(size), stride, 0, offset);
}

/// Lets plans use all of a buffer of the device's context as their scratch. It must not be a sub-buffer.
DeviceBuffer buffer(const Device& device, _cl_mem* own);

}  // namespace amasia::opencl
