#pragma once

#include "amasia/bilateral.hpp"
#include "harness/algorithms/algorithm.hpp"

namespace amasia {

Algorithm describe_bilateral();
/// The levels before an 8-bit output rounds them.
template <class T>
Image<float> bilateral_reference(const Bilateral<T>& bilateral, ImageView<const T> input);

}  // namespace amasia
