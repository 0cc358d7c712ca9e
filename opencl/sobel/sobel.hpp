#pragma once

#include "amasia/sobel.hpp"
#include "opencl/runtime/backend.hpp"

namespace amasia::opencl {

Pipeline plain_sobel(Runtime& runtime, const Sobel& sobel, Size size);
Pipeline tuned_sobel(Runtime& runtime, const Sobel& sobel, Size size);

}  // namespace amasia::opencl
