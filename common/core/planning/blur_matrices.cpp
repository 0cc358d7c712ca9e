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

template <class WeightAt>
void append_matrix(std::vector<std::uint8_t>& bytes, const WeightAt& weight_at) {
  for (int i = 0; i < kLanes * 16; ++i) {
    const int lane = i / 16;
    const int word = i / 4 % 4;
    const float weight = weight_at(Place{lane / 4 + word % 2 * 8, lane % 4, word / 2 * 4 + i % 4});
    bytes.push_back(static_cast<std::uint8_t>(weight < 256 ? weight : 128));
  }
}

/// A lane ends up with four neighbouring outputs.
int output_across(Place at) { return at.row % 8 / 2 * 4 + at.row / 8 * 2 + at.row % 2; }
/// The first product leaves a lane two rows of every eight.
int input_down(Place at) { return at.item / 2 * 8 + 2 * at.quad + at.item % 2; }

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
    append_matrix(bytes, [&](Place at) {
      // A lane loads 16 neighbouring pixels.
      const int input = half_step / 2 * MATRIX_STEP_COLS + 16 * at.quad + half_step % 2 * 8 + at.item;
      return blur.at(input - shape.margin - output_across(at) * blur.factor);
    });
  }
  for (const int start : {0, kHalfBlock}) {
    for (int block = 0; block < shape.blocks; ++block) {
      append_matrix(bytes, [&](Place at) {
        return blur.at(block * MATRIX_BLOCK_ROWS + input_down(at) - start - shape.radius - at.row * blur.factor);
      });
    }
  }
  return bytes;
}

std::optional<std::vector<std::uint8_t>> whole_frame_matrices(const Blur& blur, Size frame) {
  const std::size_t side = std::max(frame.rows, frame.cols);
  if (side > MATRIX_BLOCK_ROWS || ceil_div(static_cast<int>(side), blur.factor) > MATRIX_SIDE) return std::nullopt;
  bool fits_bytes = true;
  const auto weight_at = [&](int output, int input, std::size_t length) {
    const int last = static_cast<int>(length) - 1;
    float weight = 0;
    for (int offset = -blur.radius(); offset <= blur.radius() && output * blur.factor <= last; ++offset)
      weight += std::clamp(output * blur.factor + offset, 0, last) == input ? blur.at(offset) : 0;
    fits_bytes = fits_bytes && weight < 256;
    return weight;
  };
  std::vector<std::uint8_t> bytes;
  append_matrix(bytes, [&](Place at) { return weight_at(output_across(at), 8 * at.quad + at.item, frame.cols); });
  append_matrix(bytes, [&](Place at) { return weight_at(at.row, input_down(at), frame.rows); });
  return fits_bytes ? std::optional(bytes) : std::nullopt;
}

}  // namespace amasia
