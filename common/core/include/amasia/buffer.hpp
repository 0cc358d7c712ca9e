#pragma once

#include <cstddef>
#include <utility>

#include "amasia/device.hpp"

namespace amasia {

namespace detail {
/// One row of bytes, of any length.
inline Surface bytes_at(void* memory, std::size_t count) {
  return surface_in(memory, 0, SampleType::of<std::byte>(), Size{1, count}, count, 0);
}
OwnedSurface allocate_bytes(const std::shared_ptr<Runtime>& runtime, std::size_t count);
}  // namespace detail

/// A shared handle to bytes in a device's memory, for Plan::use_scratch(). A backend's buffer() makes one of the
/// caller's own memory.
class DeviceBuffer {
 public:
  DeviceBuffer(const Device& device, std::size_t bytes) : bytes_(detail::allocate_bytes(device.runtime(), bytes)) {}
  explicit DeviceBuffer(const detail::Surface& lent) : bytes_{nullptr, nullptr, lent} {}

  [[nodiscard]] std::size_t size() const { return bytes_.surface.size.cols; }
  [[nodiscard]] const detail::OwnedSurface& bytes() const { return bytes_; }

 private:
  detail::OwnedSurface bytes_;
};

}  // namespace amasia
