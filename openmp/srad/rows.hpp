#pragma once

#include <algorithm>

#include "core/arithmetic.hpp"
#include "core/kernels/srad_math.hpp"
#include "openmp/runtime/backend.hpp"
#include "openmp/runtime/runs.hpp"

namespace amasia::openmp {

/// One row's fluxes. Both are aligned, and 0 past the last column.
struct FluxRows {
  float* north;
  float* west;
};

/// The few rows that each thread of tuned SRAD needs beside the image. What a band publishes alternates between two
/// generations, so that a fast thread does not overwrite what a slow neighbour still reads.
class SradRows {
 public:
  /// As many as a band's own workspace has, which keeps all of it within the size of one image.
  static constexpr std::size_t kFewestRows = 8;

  /// For a band that is worth a barrier.
  static std::size_t fewest_rows(Size frame) { return std::max(kFewestRows, 2048 / frame.cols); }

  SradRows(Workspace& workspace, Team team, BatchSize size)
      : stride_(round_up(size.frame.cols, kLine) + kLine),
        bands_(std::min(std::max(size.frame.rows / kFewestRows, size.frames), team.size())),
        rows_(workspace.zeros<float>(bands_ * kFewestRows * stride_)),
        sums_(workspace.scratch<PaddedSums>(2 * bands_)) {}

  [[nodiscard]] FluxRows fluxes(std::size_t thread) const { return {row(thread, 6), row(thread, 7)}; }
  /// The old values of a band's row 0 or 1.
  [[nodiscard]] float* first_row(int generation, std::size_t band, std::size_t index) const {
    return row(band, 3 * parity(generation) + index);
  }
  [[nodiscard]] float* last_row(int generation, std::size_t band) const { return first_row(generation, band, 2); }

  void publish(int generation, ImageView<const float> j, Band band, Moments<double> moments) const {
    sums(generation, band.index) = moments;
    if (band.begin > 0) {
      for (std::size_t i = 0; i < 2; ++i) {
        std::copy_n(j.row(band.begin + i), j.size.cols, first_row(generation, band.index, i));
      }
    }
    if (band.end < j.size.rows) std::copy_n(j.row(band.end - 1), j.size.cols, last_row(generation, band.index));
  }

  [[nodiscard]] Moments<double> total(int generation, std::size_t bands) const {
    Moments<double> all;
    for (std::size_t band = 0; band < bands; ++band) all = all + sums(generation, band);
    return all;
  }

 private:
  static constexpr std::size_t kLine = kCacheLine / sizeof(float);
  struct alignas(64) PaddedSums {
    Moments<double> moments;
  };

  static std::size_t parity(int generation) { return static_cast<std::size_t>(generation % 2); }
  [[nodiscard]] float* row(std::size_t band, std::size_t index) const {
    return rows_.get() + (band * kFewestRows + index) * stride_;
  }
  [[nodiscard]] Moments<double>& sums(int generation, std::size_t band) const {
    return sums_.get()[2 * band + parity(generation)].moments;
  }

  std::size_t stride_;
  std::size_t bands_;
  Piece<float> rows_;
  Piece<PaddedSums> sums_;
};

}  // namespace amasia::openmp
