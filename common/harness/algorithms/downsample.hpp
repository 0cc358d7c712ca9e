#pragma once

#include "amasia/downsample.hpp"
#include "harness/algorithms/algorithm.hpp"

namespace amasia {

Algorithm describe_downsample();
template <class T>
Image<T> downsample_reference(const Downsample<T>& downsample, ImageView<const T> input);

}  // namespace amasia
