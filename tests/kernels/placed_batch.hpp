#pragma once

#include <ostream>

#include "core/devices/runtime.hpp"
#include "tests/support/images.hpp"

namespace amasia::test {

/// Where a batch lies in its buffer, in samples.
struct Placement {
  std::size_t before = 0;
  std::size_t stride = 0;
  std::size_t frame_stride = 0;
  std::size_t after = 0;
};

std::ostream& operator<<(std::ostream& out, const Placement& placement);

/// With no gaps, and no spare byte at either end.
Placement packed(BatchSize size);
/// Every row starts on a 16-byte boundary. The buffer ends with the last pixel.
Placement aligned(BatchSize size);
/// An odd offset and odd gaps. The buffer ends with the last pixel.
Placement ragged(BatchSize size);
/// Frames one after another or side by side, which start `misalignment` samples past a boundary unless they have no
/// spare byte.
Placement random_placement(Random& random, BatchSize size, std::size_t misalignment);
/// For inputs: frames that share some or all of their pixels.
Placement overlapping_placement(Random& random, BatchSize size);

/// A buffer on a device with its copy on the host. The bytes that are not pixels hold a guard value.
class PlacedBatch {
 public:
  PlacedBatch(const Device& device, BatchSize size, SampleType type, Placement placement, std::uint8_t guard);

  template <class T>
  [[nodiscard]] DeviceView<T> on_device() const {
    return DeviceView<T>(pixels_);
  }

  // These use the copy on the host. `pixels` is a frame with no gaps.
  void write_frame(std::size_t index, const void* pixels);
  void read_frame(std::size_t index, void* pixels) const;

  void upload() const;
  void download();
  [[nodiscard]] bool device_matches_host() const;
  /// Also sets the host's pixels to the guard value.
  [[nodiscard]] bool guard_is_intact();

 private:
  [[nodiscard]] std::uint8_t* host_row(std::size_t frame, std::size_t y) const;
  [[nodiscard]] Surface whole(void* memory) const;

  Runtime& runtime_;
  Surface pixels_;
  std::size_t bytes_;
  std::uint8_t guard_;
  Memory device_;
  detail::HostMemory host_;
};

}  // namespace amasia::test
