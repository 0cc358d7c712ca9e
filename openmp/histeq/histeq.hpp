#pragma once

#include "amasia/histeq.hpp"
#include "openmp/runtime/backend.hpp"

namespace amasia::openmp {

Pipeline plain_histeq(Runtime& runtime, const Histeq& histeq, Size size);
Pipeline tuned_histeq(Runtime& runtime, const Histeq& histeq, Size size);

Pipeline plain_histogram(Runtime& runtime, const Histogram& histogram, Size size);
Pipeline tuned_histogram(Runtime& runtime, const Histogram& histogram, Size size);

}  // namespace amasia::openmp
