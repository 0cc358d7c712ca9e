#pragma once

#include <optional>
#include <vector>

#include "amasia/buffer.hpp"

namespace amasia::openmp {

/// The one device: the host's processors.
std::vector<DeviceInfo> devices();

/// Without a thread count, OpenMP's default. The device's info() gives the number that OpenMP granted, which may be
/// smaller. Plans on this device finish before run() returns.
Device open(std::optional<int> threads = {});

namespace detail {
amasia::detail::Surface adopt(const Device& device, const amasia::detail::Surface& surface);
}

/// Lets plans work on host pixels where they are, with no copy.
template <class T>
DeviceView<T> view(const Device& device, ImageView<T> pixels) {
  return DeviceView<T>(detail::adopt(device, amasia::detail::host_surface(pixels)));
}

template <class T>
DeviceView<T> view(const Device& device, BatchView<T> pixels) {
  return DeviceView<T>(detail::adopt(device, amasia::detail::host_surface(pixels)));
}

/// Lets plans use host memory as their scratch.
DeviceBuffer buffer(const Device& device, void* memory, std::size_t bytes);

}  // namespace amasia::openmp
