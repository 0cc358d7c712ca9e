#pragma once

#include <array>

#include "amasia/histeq.hpp"
#include "harness/algorithms/algorithm.hpp"

namespace amasia {

Algorithm describe_histeq();
std::array<std::uint64_t, 256> histogram_reference(ImageView<const std::uint8_t> input);
Image<std::uint8_t> histeq_reference(const Histeq& histeq, ImageView<const std::uint8_t> input);

}  // namespace amasia
