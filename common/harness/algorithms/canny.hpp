#pragma once

#include "amasia/canny.hpp"
#include "harness/algorithms/algorithm.hpp"

namespace amasia {

Algorithm describe_canny();
Image<std::uint8_t> canny_reference(const Canny& canny, ImageView<const std::uint8_t> input);
Image<std::uint8_t> canny_from_gradients_reference(const CannyFromGradients& canny, ImageView<const std::int16_t> gx,
                                                   ImageView<const std::int16_t> gy);

}  // namespace amasia
