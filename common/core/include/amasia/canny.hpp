#pragma once

#include <cstdint>

#include "amasia/image.hpp"
#include "amasia/ports.hpp"

namespace amasia {

/// Canny's edges, as 255 on 0: the same bits as OpenCV's cv::Canny on a CPU. The thresholds may be in either order.
struct Canny {
  using Input = std::uint8_t;
  template <class Sample>
  using Ports = ports::ImageToImage<Sample, std::uint8_t>;

  double low = 50;
  double high = 150;
  int aperture = 3;  ///< 3, 5 or 7
  bool l2 = false;   ///< the Euclidean magnitude, in place of |gx| + |gy|
};

/// The same from the caller's own gradient images, gx and then gy. It is exact over the whole 16-bit range.
struct CannyFromGradients {
  using Input = std::int16_t;
  template <class Sample>
  using Ports = ports::List<ports::In<Sample>, ports::In<Sample>, ports::Out<std::uint8_t>>;

  double low = 50;
  double high = 150;
  bool l2 = false;
};

}  // namespace amasia
