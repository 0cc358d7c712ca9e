#include "core/planning/strips.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "amasia/error.hpp"

namespace amasia {
namespace {

std::size_t strips_across(Size frame, int cols) {
  const std::size_t across = ceil_div(frame.cols, static_cast<std::size_t>(cols));
  // A few idle threads let each warp start on a cache line.
  return across > 128 ? round_up(across, 8) : across;
}

}  // namespace

std::uint32_t checked_count(std::size_t pieces) {
  constexpr std::size_t kMost = std::numeric_limits<std::int32_t>::max();
  if (pieces > kMost) {
    throw InputError(
        fmt::format("the batch is {} pieces of work, and a launch takes {}: use fewer frames", pieces, kMost));
  }
  return static_cast<std::uint32_t>(pieces);
}

Strips cut_into_strips(BatchSize size, int cols, int rows) {
  const std::size_t across = strips_across(size.frame, cols);
  const std::size_t in_frame = across * ceil_div(size.frame.rows, static_cast<std::size_t>(rows));
  return {cols, rows, divisor_of(checked_count(across)), divisor_of(checked_count(in_frame)),
          checked_count(in_frame * size.frames)};
}

int rows_for_one_wave(BatchSize size, int cols, std::size_t threads) {
  const std::size_t bands = std::max<std::size_t>(1, threads / (strips_across(size.frame, cols) * size.frames));
  return static_cast<int>(ceil_div(size.frame.rows, bands));
}

Strips quickest_strips(BatchSize size, const StripShape& shape, std::size_t threads) {
  const auto frame_rows = static_cast<int>(size.frame.rows);
  const std::size_t in_band = strips_across(size.frame, shape.cols) * size.frames;
  const auto cost = [&](int rows) {
    const std::size_t waves = ceil_div(in_band * static_cast<std::size_t>(ceil_div(frame_rows, rows)), threads);
    return waves * static_cast<std::size_t>(rows + shape.warm_up);
  };
  const int tallest = round_up(std::min(shape.tallest, rows_for_one_wave(size, shape.cols, threads)), shape.multiple);
  int best = tallest;
  // Only the least height for each number of bands can be the best.
  constexpr int kMostTries = 32;
  for (int more = 0; more < kMostTries; ++more) {
    const int rows = round_up(ceil_div(frame_rows, ceil_div(frame_rows, tallest) + more), shape.multiple);
    if (cost(rows) < cost(best)) best = rows;
  }
  return cut_into_strips(size, shape.cols, best);
}

}  // namespace amasia
