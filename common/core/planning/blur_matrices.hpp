// The blur of 8-bit images as two products of byte matrices, for NVIDIA's tensor cores.
//
// A warp makes tiles of 16x16 outputs. The first product takes 32 input rows, in steps of 64 columns, to their sums at
// the tile's 16 columns. The second takes such blocks of 32 rows to the tile's 16 rows. The instruction deals matrices
// out to lanes in a fixed way, but rows and columns may be numbered in any order. These tables choose the order in
// which pixels, sums and outputs all stay in the lanes where they already are.

#pragma once

#include <cstdint>
#include <vector>

#include "core/planning/blur.hpp"

namespace amasia {

/// It matches MatrixShape in opencl/downsample/matrices.cl.
struct MatrixShape {
  static constexpr int kTileSide = 16;
  static constexpr int kStepCols = 64;
  static constexpr int kBlockRows = 32;

  std::int32_t factor;
  std::int32_t radius;
  std::int32_t margin;  ///< how far left of a tile's first kept column its input starts: a multiple of 16
  std::int32_t steps;   ///< across, for a tile
  std::int32_t blocks;  ///< down, for a tile
  std::int32_t kept;    ///< blocks that wait for the next tile down: a power of two
  std::int32_t gain;    ///< 4 where the one weight, 256, had to be halved to fit a byte; otherwise 1

  explicit MatrixShape(const Blur& blur);

  /// Output rows that starting a strip costs.
  [[nodiscard]] int warm_up() const { return (2 * radius + kBlockRows) / factor; }
};

/// Left operands of the instruction, as 16 bytes for each of 32 lanes. There are two for each step across. Then there
/// is one for each block down, for tiles that start with a block, and again for those that start in the middle of one.
std::vector<std::uint8_t> weight_matrices(const Blur& blur);

}  // namespace amasia
