// All that tuned morphology does in vectors: a few operations on whole rows.

#pragma once

#include <array>
#include <cstddef>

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

}  // namespace amasia::openmp
