#pragma once

#include "amasia/canny.hpp"
#include "openmp/runtime/backend.hpp"

namespace amasia::openmp {

Pipeline plain_canny(Runtime& runtime, const Canny& canny, Size size);
Pipeline tuned_canny(Runtime& runtime, const Canny& canny, Size size);

Pipeline plain_canny_from_gradients(Runtime& runtime, const CannyFromGradients& canny, Size size);
Pipeline tuned_canny_from_gradients(Runtime& runtime, const CannyFromGradients& canny, Size size);

}  // namespace amasia::openmp
