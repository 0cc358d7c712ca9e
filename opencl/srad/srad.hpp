#pragma once

#include "amasia/srad.hpp"
#include "opencl/runtime/backend.hpp"

namespace amasia::opencl {

Pipeline plain_srad(Runtime& runtime, const Srad& srad, Size size);
Pipeline tuned_srad(Runtime& runtime, const Srad& srad, Size size);

}  // namespace amasia::opencl
