#include "core/planning/blur_matrices.hpp"

#include <algorithm>
#include <bit>

#include "core/arithmetic.hpp"

namespace amasia {
namespace {

constexpr int kLanes = 32;
constexpr int kHalfBlock = MATRIX_BLOCK_ROWS / 2;

/// Where a byte of a left operand lies.
struct Place {
  int row;   ///< 0 to 15
  int quad;  ///< the lane's number within its four
  int item;  ///< 0 to 7: which of that lane's eight bytes in the row
};

template <class Offset>
void append_matrix(std::vector<std::uint8_t>& bytes, const Blur& blur, const Offset& offset_at) {
  for (int i = 0; i < kLanes * 16; ++i) {
    const int lane = i / 16;
    const int word = i / 4 % 4;
    const float weight = blur.at(offset_at(Place{lane / 4 + word % 2 * 8, lane % 4, word / 2 * 4 + i % 4}));
    bytes.push_back(static_cast<std::uint8_t>(weight < 256 ? weight : 128));
  }
}

}  // namespace

MatrixShape matrix_shape(const Blur& blur) {
  const int radius = blur.radius();
  const int margin = round_up(radius, 16);
  const int span = (MATRIX_SIDE - 1) * blur.factor + radius + 1;
  const int blocks = ceil_div(blur.factor % 2 * kHalfBlock + radius + span, MATRIX_BLOCK_ROWS);
  return {.factor = blur.factor,
          .radius = radius,
          .margin = margin,
          .steps = ceil_div(margin + span, MATRIX_STEP_COLS),
          .blocks = blocks,
          .kept = static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::max(1, blocks - blur.factor / 2)))),
          .gain = blur.at(0) < 256 ? 1 : 4};
}

std::vector<std::uint8_t> weight_matrices(const Blur& blur) {
  const MatrixShape shape = matrix_shape(blur);
  std::vector<std::uint8_t> bytes;
  for (int half_step = 0; half_step < 2 * shape.steps; ++half_step) {
    append_matrix(bytes, blur, [&](Place at) {
      // A lane loads 16 neighbouring pixels, and ends up with four neighbouring outputs.
      const int input = half_step / 2 * MATRIX_STEP_COLS + 16 * at.quad + half_step % 2 * 8 + at.item;
      const int output = at.row % 8 / 2 * 4 + at.row / 8 * 2 + at.row % 2;
      return input - shape.margin - output * blur.factor;
    });
  }
  for (const int start : {0, kHalfBlock}) {
    for (int block = 0; block < shape.blocks; ++block) {
      append_matrix(bytes, blur, [&](Place at) {
        // The first product leaves a lane two rows of every eight.
        const int input = block * MATRIX_BLOCK_ROWS + at.item / 2 * 8 + 2 * at.quad + at.item % 2;
        return input - start - shape.radius - at.row * blur.factor;
      });
    }
  }
  return bytes;
}

}  // namespace amasia
