#pragma once

#include "amasia/histeq.hpp"
#include "cuda/runtime/backend.hpp"

namespace amasia::cuda {

Pipeline plain_histeq(Runtime& runtime, const Histeq& histeq, Size size);
Pipeline tuned_histeq(Runtime& runtime, const Histeq& histeq, Size size);

Pipeline plain_histogram(Runtime& runtime, const Histogram& histogram, Size size);
Pipeline tuned_histogram(Runtime& runtime, const Histogram& histogram, Size size);

}  // namespace amasia::cuda
