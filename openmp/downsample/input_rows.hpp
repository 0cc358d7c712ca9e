// The input rows that a row of pieces needs, as a list. It leaves out those that a narrow blur does not reach.

#pragma once

#include <algorithm>
#include <array>
#include <limits>

#include "core/operations/downsample.hpp"
#include "openmp/downsample/piece.hpp"

namespace amasia::openmp {

inline constexpr std::size_t kMostInputRows = kMostTaps + (kKeptRows - 1) * kLargestFactor;

struct RowCounts {
  std::size_t factor;
  std::size_t radius;
  std::size_t apart = std::min(factor, 2 * radius + 1);  ///< the kept rows, in the list
  std::size_t all = (kKeptRows - 1) * apart + 2 * radius + 1;
  std::size_t fresh = kKeptRows * apart;  ///< the last ones, which the pieces above did not need

  explicit RowCounts(const Blur& blur)
      : factor(static_cast<std::size_t>(blur.factor)), radius(static_cast<std::size_t>(blur.radius())) {}
};

template <class T>
class InputRows {
 public:
  InputRows(RowCounts counts, ImageView<const T> layout)
      : counts_(counts), ahead_(round_up(prefetch_distance(layout), kKeptRows * counts.factor * layout.stride)) {
    for (std::size_t i = 0; i <= counts.all; ++i) {
      const std::size_t left_out = std::min(i / counts.apart, kKeptRows - 1) * (counts.factor - counts.apart);
      offsets_[i] = static_cast<std::ptrdiff_t>((i + left_out - counts.radius) * layout.stride);
    }
  }

  /// For pieces whose first kept row is `top`, and which read `cols` columns from `left` on.
  void move_to(ImageView<const T> input, std::size_t top, std::size_t left, std::size_t cols) {
    const std::size_t all = counts_.all;
    const T* const kept = input.row(top);
    const std::ptrdiff_t highest = input.data - kept;
    const std::ptrdiff_t lowest = input.row(input.size.rows - 1) - kept;
    for (std::size_t i = 0; i <= all; ++i) {
      const std::ptrdiff_t offset = std::max(offsets_[i], highest);
      starts_[i] = kept + std::min(offset, lowest);
    }

    // Short rows share their cache lines, so they are asked for as one.
    row_ = all - counts_.fresh;
    const std::size_t span = static_cast<std::size_t>(offsets_[all - 1] - offsets_[row_]) + cols;
    const bool are_short = span <= counts_.fresh * kRun;
    later_ = kept + left + ahead_;
    cols_ = are_short ? span : cols;
    last_row_ = are_short ? row_ : all - 1;
    x_ = 0;
    owed_ = 0;
  }

  /// With the image's first and last rows repeated. One row beyond the list may be read too.
  const T* operator[](std::size_t row) const { return starts_[row]; }

  /// Prefetches the fresh rows of later pieces. Each pass calls this as it goes `cols` further, so that memory is busy
  /// during both. It goes along each row in turn: neighbouring lines come much faster than one line of each row.
  [[gnu::always_inline]] void keep_pace(std::size_t cols) {
    owed_ += static_cast<std::ptrdiff_t>(cols * counts_.fresh / 2);
    while (owed_ > 0) {
      for (std::size_t i = 0; i < kRun; i += kCacheLine / sizeof(T)) prefetch(later_ + offsets_[row_] + x_ + i);
      owed_ -= static_cast<std::ptrdiff_t>(std::min(kRun, cols_ - x_));
      x_ += kRun;
      if (x_ < cols_) continue;
      x_ = 0;
      if (row_++ == last_row_) owed_ = std::numeric_limits<std::ptrdiff_t>::min();
    }
  }

 private:
  /// The samples that are asked for at a time.
  static constexpr std::size_t kRun = 4 * kCacheLine / sizeof(T);

  RowCounts counts_;
  std::size_t ahead_;                                         ///< from these pieces to the later ones
  std::array<std::ptrdiff_t, kMostInputRows + 1> offsets_{};  ///< of each row from the first kept one
  std::array<const T*, kMostInputRows + 1> starts_{};
  // The prefetching: its rectangle, the next place in that, and how many samples it is behind the passes.
  const T* later_ = nullptr;
  std::size_t cols_ = 0;
  std::size_t last_row_ = 0;
  std::size_t row_ = 0;
  std::size_t x_ = 0;
  std::ptrdiff_t owed_ = 0;
};

}  // namespace amasia::openmp
