#pragma once

#include "core/operations/srad.hpp"
#include "harness/algorithms/algorithm.hpp"

namespace amasia {

Algorithm describe_srad();
Image<float> srad_reference(const Srad& srad, ImageView<const float> input, const AfterStep& after_step = [] {});

}  // namespace amasia
