// The blur of 8-bit images as two products of byte matrices, for NVIDIA's tensor cores.
//
// A warp makes tiles of 16x16 outputs. The first product takes 32 input rows, in steps of 64 columns, to their sums at
// the tile's 16 columns. The second takes such blocks of 32 rows to the tile's 16 rows. The instruction deals matrices
// out to lanes in a fixed way, but rows and columns may be numbered in any order. These tables choose the order in
// which pixels, sums and outputs all stay in the lanes where they already are.

#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/planning/blur.hpp"
#include "core/shared/matrix_shape.h"

namespace amasia {

MatrixShape matrix_shape(const Blur& blur);

/// Output rows that starting a strip costs.
inline int warm_up_of(const MatrixShape& shape) { return (2 * shape.radius + MATRIX_BLOCK_ROWS) / shape.factor; }

/// Left operands of the instruction, as 16 bytes for each of 32 lanes. There are two for each step across. Then there
/// is one for each block down, for tiles that start with a block, and again for those that start in the middle of one.
std::vector<std::uint8_t> weight_matrices(const Blur& blur);

/// For frames that are one block of at most 32 columns, and give one tile: a left operand across, and one down. A
/// border's pixel has the weights of all its copies. Nothing for larger frames, or if a weight passes a byte.
std::optional<std::vector<std::uint8_t>> whole_frame_matrices(const Blur& blur, Size frame);

}  // namespace amasia
