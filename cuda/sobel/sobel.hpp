#pragma once

#include "amasia/sobel.hpp"
#include "cuda/runtime/backend.hpp"

namespace amasia::cuda {

Pipeline plain_sobel(Runtime& runtime, const Sobel& sobel, Size size);
Pipeline tuned_sobel(Runtime& runtime, const Sobel& sobel, Size size);

}  // namespace amasia::cuda
