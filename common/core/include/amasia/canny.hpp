#pragma once

#include <cstdint>

#include "amasia/image.hpp"

namespace amasia {

/// Canny's edges, as 255 on 0: the same bits as OpenCV's cv::Canny on a CPU. The thresholds may be in either order.
struct Canny {
  using Input = std::uint8_t;
  using Output = std::uint8_t;
  static constexpr int kInputs = 1;

  double low = 50;
  double high = 150;
  int aperture = 3;  ///< 3, 5 or 7
  bool l2 = false;   ///< the Euclidean magnitude, in place of |gx| + |gy|

  [[nodiscard]] Size output_size(Size input) const;
};

/// The same from the caller's own gradient images, gx and then gy. It is exact over the whole 16-bit range.
struct CannyFromGradients {
  using Input = std::int16_t;
  using Output = std::uint8_t;
  static constexpr int kInputs = 2;

  double low = 50;
  double high = 150;
  bool l2 = false;

  [[nodiscard]] Size output_size(Size input) const;
};

}  // namespace amasia
