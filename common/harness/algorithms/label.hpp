#pragma once

#include "amasia/label.hpp"
#include "harness/algorithms/algorithm.hpp"

namespace amasia {

Algorithm describe_label();
template <class T = std::uint8_t>
Image<std::uint32_t> label_reference(const Label& label, ImageView<const std::type_identity_t<T>> input);

}  // namespace amasia
