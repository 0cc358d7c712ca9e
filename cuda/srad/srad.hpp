#pragma once

#include "amasia/srad.hpp"
#include "cuda/runtime/backend.hpp"

namespace amasia::cuda {

Pipeline plain_srad(Runtime& runtime, const Srad& srad, Size size);
Pipeline tuned_srad(Runtime& runtime, const Srad& srad, Size size);

}  // namespace amasia::cuda
