#pragma once

#include <array>

#include "core/planning/blur.hpp"
#include "openmp/runtime/runs.hpp"

namespace amasia::openmp {

/// The output rows that are made together. Each is a kept row of the input, blurred.
inline constexpr std::size_t kKeptRows = 4;
inline constexpr std::size_t kMostTaps = 2 * kLargestRadius + 1;

/// A piece of the image between downsampling's passes: blurred downwards at the kept rows, but still with every column.
template <class Sum>
class Piece {
 public:
  static constexpr std::size_t kMostCols = 1024;
  /// Room on either side for the taps, and for whole vectors that reach beyond them.
  static constexpr std::size_t kMargin = kLargestRadius + 4 * kCacheLine / sizeof(Sum);
  static constexpr std::size_t kPitch = kMostCols + 2 * kMargin;

  /// At the first kept column.
  Sum* row(std::size_t index) { return &sums_[index * kPitch + kMargin]; }

 private:
  alignas(kCacheLine) std::array<Sum, kKeptRows * kPitch> sums_{};
};

}  // namespace amasia::openmp
