#pragma once

#include "amasia/label.hpp"
#include "harness/algorithms/algorithm.hpp"

namespace amasia {

Algorithm describe_label();
Image<std::uint32_t> label_reference(const Label& label, ImageView<const std::uint8_t> input);

}  // namespace amasia
