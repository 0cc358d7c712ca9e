#pragma once

#include "amasia/downsample.hpp"
#include "openmp/runtime/backend.hpp"

namespace amasia::openmp {

template <class T>
Pipeline plain_downsample(Runtime& runtime, const Downsample<T>& downsample, Size size);
template <class T>
Pipeline tuned_downsample(Runtime& runtime, const Downsample<T>& downsample, Size size);

}  // namespace amasia::openmp
