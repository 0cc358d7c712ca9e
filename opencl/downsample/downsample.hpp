#pragma once

#include "amasia/downsample.hpp"
#include "opencl/runtime/backend.hpp"

namespace amasia::opencl {

template <class T>
Pipeline plain_downsample(Runtime& runtime, const Downsample<T>& downsample, Size size);
template <class T>
Pipeline tuned_downsample(Runtime& runtime, const Downsample<T>& downsample, Size size);

}  // namespace amasia::opencl
