#pragma once

#include <optional>
#include <vector>

#include "amasia/buffer.hpp"

struct CUstream_st;

namespace amasia::cuda {

/// Throws DeviceError, with the reason, if there is none.
std::vector<DeviceInfo> devices();

/// Using the device or its plans makes it the calling thread's current CUDA device.
Device open(std::optional<int> index = {});

/// A device whose work is queued on the caller's own cudaStream_t, which must outlive it. The stream belongs to the
/// device `index`, or without one to the current CUDA device.
Device on_stream(CUstream_st* stream, std::optional<int> index = {});

/// The cudaStream_t on which the device's work is queued.
CUstream_st* stream(const Device& device);

namespace detail {
amasia::detail::Surface adopt(const Device& device, const amasia::detail::Surface& surface);
}

/// Lets plans work on pixels that are already in this device's memory. Any stride works, and rows that start on 16-byte
/// boundaries are fastest. Plans may then read, but never write, up to the next such boundary after a row's end.
template <class T>
DeviceView<T> view(const Device& device, ImageView<T> device_pixels) {
  return DeviceView<T>(detail::adopt(device, amasia::detail::host_surface(device_pixels)));
}

template <class T>
DeviceView<T> view(const Device& device, BatchView<T> device_pixels) {
  return DeviceView<T>(detail::adopt(device, amasia::detail::host_surface(device_pixels)));
}

/// Lets plans use this device's memory as their scratch.
DeviceBuffer buffer(const Device& device, void* device_memory, std::size_t bytes);

}  // namespace amasia::cuda
