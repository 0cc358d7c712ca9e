#pragma once

#include "amasia/canny.hpp"
#include "opencl/runtime/backend.hpp"

namespace amasia::opencl {

Pipeline plain_canny(Runtime& runtime, const Canny& canny, Size size);
Pipeline tuned_canny(Runtime& runtime, const Canny& canny, Size size);

Pipeline plain_canny_from_gradients(Runtime& runtime, const CannyFromGradients& canny, Size size);
Pipeline tuned_canny_from_gradients(Runtime& runtime, const CannyFromGradients& canny, Size size);

}  // namespace amasia::opencl
