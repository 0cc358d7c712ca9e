// All that tuned morphology does in vectors: a few operations on whole rows.

#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "core/arithmetic.hpp"

namespace amasia::openmp {

template <class T>
struct RowKernels {
  static constexpr std::size_t kMostRows = 5;
  using Rows = std::array<const T*, kMostRows>;
  /// Sets `to` to the extremes of some rows. It may be the first of them, unless it is streamed past the caches.
  using Combine = void (*)(const Rows& from, T* to, std::size_t count, bool stream);

  /// Of one row, two, and so on.
  std::array<Combine, kMostRows> combine;
  /// Takes `row` into `running`, and sets `to` to the extremes of that and `other`. The row `ahead` is wanted later.
  /// The last three rows must reach a vector further.
  void (*advance)(const T* row, const T* ahead, T* running, const T* other, T* to, std::size_t count);
  /// The first row less the second.
  Combine subtract;
};

template <class T>
RowKernels<T> row_kernels(bool is_dilation);

/// Windows that start at neighbouring samples, and have `side` samples that are `step` apart.
template <class T>
struct Windows {
  const T* first;
  std::size_t step;
  std::size_t side;
};

/// Sets `to` to the extremes of `count` windows. Each pass widens their span fourfold, in the two spares by turns. The
/// second may hold the windows.
template <class T>
void extremes_along(const RowKernels<T>& kernels, Windows<T> windows, std::size_t count, std::array<T*, 2> spares,
                    T* to, bool stream) {
  constexpr std::size_t kMostRows = RowKernels<T>::kMostRows;
  const auto [first, step, side] = windows;
  const T* from = first;
  for (std::size_t span = 1;; span *= 4, std::swap(spares[0], spares[1])) {
    const std::size_t taps = ceil_div(side, span);
    typename RowKernels<T>::Rows rows{};
    for (std::size_t i = 0; i < kMostRows; ++i) rows[i] = from + std::min(i * span, side - span) * step;
    if (taps <= kMostRows) {
      kernels.combine[taps - 1](rows, to, count, stream);
      return;
    }
    kernels.combine[3](rows, spares[0], count + (side - 4 * span) * step, false);
    from = spares[0];
  }
}

}  // namespace amasia::openmp
