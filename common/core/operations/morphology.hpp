#pragma once

#include "amasia/morphology.hpp"

namespace amasia {

inline constexpr int kWidestMorphology = 255;

}  // namespace amasia
