#pragma once

#include "amasia/sobel.hpp"
#include "harness/algorithms/algorithm.hpp"

namespace amasia {

Algorithm describe_sobel();
Image<std::uint8_t> sobel_reference(const Sobel& sobel, ImageView<const std::uint8_t> input);

}  // namespace amasia
