#pragma once

#include <algorithm>

#include "core/arithmetic.hpp"
#include "core/host/parallel_rows.hpp"

namespace amasia {

/// How stored pixels must be turned and mirrored for display, by the number that TIFF and EXIF give it.
class Orientation {
 public:
  Orientation() = default;
  /// Cameras write 0 for "unknown", and viewers leave such an image as it is.
  explicit Orientation(unsigned number) : number_(number >= 1 && number <= 8 ? number : 1) {}

  [[nodiscard]] bool is_upright() const { return number_ == 1; }
  [[nodiscard]] Size shown(Size stored) const { return transposes() ? Size{stored.cols, stored.rows} : stored; }

  template <class Stored, class T>
  void turn(ImageView<const Stored> stored, ImageView<T> upright) const {
    const bool from_right = number_ == 2 || number_ == 3 || number_ == 7 || number_ == 8;
    const bool from_bottom = number_ == 3 || number_ == 4 || number_ == 6 || number_ == 7;
    const Stored* corner = &stored(from_bottom ? stored.size.rows - 1 : 0, from_right ? stored.size.cols - 1 : 0);
    const std::ptrdiff_t next_col = from_right ? -1 : 1;
    const std::ptrdiff_t next_row = (from_bottom ? -1 : 1) * static_cast<std::ptrdiff_t>(stored.stride);
    const std::ptrdiff_t across = transposes() ? next_row : next_col;
    const std::ptrdiff_t down = transposes() ? next_col : next_row;

    // Square by square, so that the cache holds the stored rows that a column crosses.
    constexpr std::size_t kSide = 32;
    const Size size = upright.size;
    constexpr std::size_t kCheapness = 8;  // so that a small image starts no threads
    for_each_row({ceil_div(size.rows, kSide), kSide * size.cols / kCheapness}, [&](std::size_t band) {
      for (std::size_t left = 0; left < size.cols; left += kSide) {
        const auto count = static_cast<std::ptrdiff_t>(std::min(kSide, size.cols - left));
        for (std::size_t y = band * kSide; y < std::min((band + 1) * kSide, size.rows); ++y) {
          const Stored* from =
              corner + static_cast<std::ptrdiff_t>(y) * down + static_cast<std::ptrdiff_t>(left) * across;
          copy_spaced(from, across, count, &upright(y, left));
        }
      }
    });
  }

 private:
  [[nodiscard]] bool transposes() const { return number_ >= 5; }

  template <class Stored, class T>
  static void copy_spaced(const Stored* from, std::ptrdiff_t step, std::ptrdiff_t count, T* to) {
#pragma GCC unroll 8
    for (std::ptrdiff_t i = 0; i < count; ++i) to[i] = from[i * step];
  }

  unsigned number_ = 1;
};

}  // namespace amasia
