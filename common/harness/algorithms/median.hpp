#pragma once

#include "amasia/median.hpp"
#include "harness/algorithms/algorithm.hpp"

namespace amasia {

Algorithm describe_median();

template <class T = std::uint8_t>
Image<T> median_reference(const Median& median, ImageView<const std::type_identity_t<T>> input);
/// The middle of each square's sorted pixels. The reference takes a quicker way for wide squares.
template <class T>
Image<T> median_by_definition(const Median& median, ImageView<const T> input);

}  // namespace amasia
