// A "dead leaves" scene: shaded discs of every size hide one another, as objects do in a photograph.
//
// The plane has one grid for each octave of sizes, and a cell's position decides its leaves. So a band of rows is drawn
// by itself, in time proportional to its area, and a small image is the corner of a large one.

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/host/parallel_rows.hpp"
#include "harness/inputs/hash.hpp"
#include "harness/inputs/patterns.hpp"

namespace amasia {
namespace {

constexpr int kSmallestRadius = 3;
constexpr int kOctaves = 6;
constexpr int kCellInRadii = 4;
constexpr int kBandRows = 64;

struct Leaf {
  int y, x, radius;
  int level;
  int slope_y, slope_x;  ///< the change of level from the centre to the rim
  int texture;           ///< the strength of its fine grain
  std::uint16_t height;  ///< higher leaves hide lower ones
};

Leaf leaf_in_cell(std::uint64_t seed, int octave, int cell_y, int cell_x) {
  std::uint64_t bits = random_bits(scramble(seed) + static_cast<std::uint64_t>(octave),
                                   static_cast<std::uint32_t>(cell_y), static_cast<std::uint32_t>(cell_x));
  const auto below = [&](int limit) {
    bits = scramble(bits);
    return static_cast<int>((bits >> 32) * static_cast<std::uint64_t>(limit) >> 32);
  };
  const int radius = kSmallestRadius << octave;
  const int cell = kCellInRadii * radius;
  return {.y = cell_y * cell + below(cell),
          .x = cell_x * cell + below(cell),
          .radius = radius + below(radius),
          .level = 20 + below(108) + below(108),
          .slope_y = below(49) - 24,
          .slope_x = below(49) - 24,
          .texture = below(8) == 0 ? 4 + below(8) : 2,
          .height = static_cast<std::uint16_t>(1 + below(65535))};
}

/// The leaf that is on top at a pixel.
struct Cover {
  std::uint16_t height = 0;
  std::uint8_t level = 128;
  std::uint8_t texture = 2;
};

/// Rows from `top` on, of the unbounded scene.
struct Canvas {
  int top, rows, cols;
  std::vector<Cover> covers = std::vector<Cover>(static_cast<std::size_t>(rows) * static_cast<std::size_t>(cols));

  Cover* row(int y) { return &covers[static_cast<std::size_t>(y - top) * static_cast<std::size_t>(cols)]; }

  /// It takes a copy, which the canvas's bytes cannot alias.
  void draw(Leaf leaf) {
    const int last_col = cols - 1;
    const int step_x = leaf.slope_x * 256 / leaf.radius;
    for (int y = std::max(top, leaf.y - leaf.radius); y <= std::min(top + rows - 1, leaf.y + leaf.radius); ++y) {
      const int dy = y - leaf.y;
      const auto reach = static_cast<int>(std::sqrt(leaf.radius * leaf.radius - dy * dy));
      const int centre = leaf.level * 256 + leaf.slope_y * 256 * dy / leaf.radius;
      Cover* covers_in_row = row(y);
      for (int x = std::max(0, leaf.x - reach); x <= std::min(last_col, leaf.x + reach); ++x) {
        if (covers_in_row[x].height >= leaf.height) continue;
        const int level = std::clamp((centre + step_x * (x - leaf.x)) / 256, 0, 255);
        covers_in_row[x] = {leaf.height, static_cast<std::uint8_t>(level), static_cast<std::uint8_t>(leaf.texture)};
      }
    }
  }

  void draw_all(std::uint64_t seed) {
    for (int octave = 0; octave < kOctaves; ++octave) {
      const int cell = kCellInRadii * kSmallestRadius << octave;
      for (int cell_y = top / cell - 1; cell_y <= (top + rows) / cell + 1; ++cell_y) {
        for (int cell_x = -1; cell_x <= cols / cell + 1; ++cell_x) draw(leaf_in_cell(seed, octave, cell_y, cell_x));
      }
    }
  }
};

void finish_row(const Cover* upper, const Cover* lower, std::uint64_t seed, std::size_t y,
                std::span<std::uint8_t> row) {
  for (std::size_t x = 0; x < row.size(); ++x) {
    // The mean of 2x2 points softens the outlines as a lens does.
    const int level = (upper[x].level + upper[x + 1].level + lower[x].level + lower[x + 1].level + 2) / 4;
    const int grain = bell_curve(random_bits(seed, y, x)) * upper[x].texture / 148;
    row[x] = static_cast<std::uint8_t>(std::clamp(level + grain, 0, 255));
  }
}

}  // namespace

Image<std::uint8_t> generate_scene(Size size, std::uint64_t seed) {
  Image<std::uint8_t> image(size);
  const Size bands{ceil_div(size.rows, kBandRows), size.cols * kBandRows};
  for_each_row(bands, [&](std::size_t band) {
    const int top = static_cast<int>(band) * kBandRows;
    const int rows = std::min(kBandRows, static_cast<int>(size.rows) - top);
    Canvas canvas{top, rows + 1, static_cast<int>(size.cols) + 1};
    canvas.draw_all(seed);
    for (int y = top; y < top + rows; ++y) {
      finish_row(canvas.row(y), canvas.row(y + 1), seed, static_cast<std::size_t>(y),
                 {&image(static_cast<std::size_t>(y), 0), size.cols});
    }
  });
  return image;
}

}  // namespace amasia
