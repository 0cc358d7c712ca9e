#pragma once

#include <vector>

#include "amasia/cells.hpp"
#include "harness/algorithms/algorithm.hpp"

namespace amasia {

Algorithm describe_cells();

// Of one frame, which is number 0.
template <class T>
std::vector<Object> measure_reference(ImageView<const std::uint32_t> labels, ImageView<const T> intensities);
template <class T = std::uint16_t>
std::vector<Object> cells_reference(const Cells& cells, ImageView<const std::type_identity_t<T>> input);

}  // namespace amasia
