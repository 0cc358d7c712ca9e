#pragma once

#include <span>

#include "amasia/otsu.hpp"
#include "harness/algorithms/algorithm.hpp"

namespace amasia {

Algorithm describe_otsu();
/// From the count of each level.
unsigned otsu_level(std::span<const std::uint32_t> counts);
template <class T = std::uint8_t>
Image<std::uint8_t> otsu_reference(const Otsu& otsu, ImageView<const std::type_identity_t<T>> input);

}  // namespace amasia
