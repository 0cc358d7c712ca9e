#pragma once

#include "algorithms/algorithm.hpp"
#include "amasia/downsample.hpp"

namespace amasia {

Algorithm describe_downsample();
template <class T>
Image<T> downsample_reference(const Downsample<T>& downsample, ImageView<const T> input);

}  // namespace amasia
