#pragma once

#include "amasia/median.hpp"
#include "harness/algorithms/algorithm.hpp"

namespace amasia {

Algorithm describe_median();
Image<std::uint8_t> median_reference(const Median& median, ImageView<const std::uint8_t> input);

}  // namespace amasia
