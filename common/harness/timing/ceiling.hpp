#pragma once

#include <cstddef>

#include "harness/timing/timer.hpp"

namespace amasia {

/// A copy between two buffers far larger than the device's caches: the roofline.
class CopyCeiling {
 public:
  explicit CopyCeiling(Timer& timer);

  /// Bytes read plus bytes written by one copy.
  [[nodiscard]] double bytes_moved() const { return 2.0 * static_cast<double>(bytes_); }
  double time_once();
  /// The median of several copies.
  double bytes_per_second();

 private:
  Timer& timer_;
  std::size_t bytes_;
  Memory from_;
  Memory to_;
};

/// Empties a device's caches by reading a larger buffer. Writing one would leave dirty lines for the next kernel to pay
/// for.
class CacheEvictor {
 public:
  explicit CacheEvictor(Instruments& instruments);

  void evict() { instruments_.read(buffer_.get(), bytes_); }

 private:
  Instruments& instruments_;
  std::size_t bytes_;
  Memory buffer_;
};

}  // namespace amasia
