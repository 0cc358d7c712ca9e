#pragma once

#include "amasia/morphology.hpp"
#include "harness/algorithms/algorithm.hpp"

namespace amasia {

Algorithm describe_morphology();
template <class T = std::uint8_t>
Image<T> morphology_reference(const Morphology& morphology, ImageView<const std::type_identity_t<T>> input);

}  // namespace amasia
