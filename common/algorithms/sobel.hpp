#pragma once

#include "algorithms/algorithm.hpp"
#include "amasia/sobel.hpp"

namespace amasia {

Algorithm describe_sobel();
Image<std::uint8_t> sobel_reference(const Sobel& sobel, ImageView<const std::uint8_t> input);

}  // namespace amasia
