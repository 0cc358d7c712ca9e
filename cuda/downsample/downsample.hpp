#pragma once

#include "amasia/downsample.hpp"
#include "cuda/runtime/backend.hpp"

namespace amasia::cuda {

template <class T>
Pipeline plain_downsample(Runtime& runtime, const Downsample<T>& downsample, Size size);
template <class T>
Pipeline tuned_downsample(Runtime& runtime, const Downsample<T>& downsample, Size size);

}  // namespace amasia::cuda
