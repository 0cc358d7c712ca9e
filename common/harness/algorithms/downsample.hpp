#pragma once

#include "amasia/downsample.hpp"
#include "harness/algorithms/algorithm.hpp"

namespace amasia {

Algorithm describe_downsample();

/// Only 8-bit images have weights in whole 256ths, and so an exact result. The others' reference is not rounded.
template <class T>
inline constexpr bool kIsIn256ths = std::is_same_v<T, std::uint8_t>;
template <class T>
using Downsampled = std::conditional_t<kIsIn256ths<T>, T, float>;

template <class T>
Image<Downsampled<T>> downsample_reference(const Downsample<T>& downsample, ImageView<const T> input);

}  // namespace amasia
