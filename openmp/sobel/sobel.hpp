#pragma once

#include "amasia/sobel.hpp"
#include "openmp/runtime/backend.hpp"

namespace amasia::openmp {

Pipeline plain_sobel(Runtime& runtime, const Sobel& sobel, Size size);
Pipeline tuned_sobel(Runtime& runtime, const Sobel& sobel, Size size);

}  // namespace amasia::openmp
