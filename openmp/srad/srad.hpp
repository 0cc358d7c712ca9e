#pragma once

#include "amasia/srad.hpp"
#include "openmp/runtime/backend.hpp"

namespace amasia::openmp {

Pipeline plain_srad(Runtime& runtime, const Srad& srad, Size size);
Pipeline tuned_srad(Runtime& runtime, const Srad& srad, Size size);

}  // namespace amasia::openmp
