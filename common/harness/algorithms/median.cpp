#include "harness/algorithms/median.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/host/parallel_rows.hpp"
#include "harness/algorithms/replicated.hpp"
#include "harness/algorithms/sample_order.hpp"

namespace amasia {
namespace {

template <class T>
Problem pose_median(const Median& median, Size size) {
  Problem problem = pose<T>(median, size, median_reference<T>);
  problem.least_bytes = 2.0 * static_cast<double>(problem.input.bytes());
  // In the networks of the tuned variants. Wider squares take no fixed number of steps.
  constexpr std::array kInNetwork = {16, 54, 120};
  if (median.aperture <= 7)
    problem.work = {{"min_max", kInNetwork.at(static_cast<std::size_t>(median.aperture / 2 - 1)) *
                                    static_cast<double>(size.pixels())}};
  return problem;
}

/// Selection sort, as far as the middle, for each column at once.
template <class T, std::size_t kCols>
std::array<T, kCols> middles_of(std::vector<std::array<T, kCols>>& rows) {
  std::array<T, kCols> least{};
  for (std::size_t i = 0; i <= rows.size() / 2; ++i) {
    least = rows[i];
    for (std::array<T, kCols>& other : std::span(rows).subspan(i + 1)) {
      for (std::size_t x = 0; x < kCols; ++x) {
        const T a = least[x];
        const T b = other[x];
        const bool swaps = kSortsBefore(b, a);
        least[x] = swaps ? b : a, other[x] = swaps ? a : b;
      }
    }
  }
  return least;
}

template <class T>
Image<T> select_along_rows(ImageView<const T> input, int aperture) {
  constexpr std::size_t kPiece = 128;
  const auto side = static_cast<std::size_t>(aperture);
  Image<T> output(input.size);
  for_each_row(input.size, [&](std::size_t y) {
    std::vector<std::array<T, kPiece>> squares(side * side);
    std::vector<T> row(round_up(input.size.cols, kPiece) + side);
    std::vector<std::vector<T>> rows;
    for (int dy = -aperture / 2; dy <= aperture / 2; ++dy) {
      copy_replicated(input, y, 0, dy, -aperture / 2, std::span(row).first(input.size.cols + side));
      rows.push_back(row);
    }
    for (std::size_t left = 0; left < input.size.cols; left += kPiece) {
      for (std::size_t i = 0; i < squares.size(); ++i)
        std::copy_n(&rows[i / side][left + i % side], kPiece, squares[i].begin());
      std::copy_n(middles_of(squares).begin(), std::min(kPiece, input.size.cols - left), &output(y, left));
    }
  });
  return output;
}

/// Huang's method, for the block `output` whose corner is at `top` and `left`. Each pixel becomes its place in the list
/// of the block's levels. A count of each level follows the square along a row.
template <class T>
void slide_squares(ImageView<const T> input, int aperture, std::size_t top, std::size_t left, ImageView<T> output) {
  const auto side = static_cast<std::size_t>(aperture);
  const Size around{output.size.rows + side - 1, output.size.cols + side - 1};
  std::vector<T> pixels;
  pixels.reserve(around.pixels());
  for (std::size_t i = 0; i < around.pixels(); ++i)
    pixels.push_back(replicated(input, top + i / around.cols, left + i % around.cols, -aperture / 2, -aperture / 2));
  std::vector<T> levels = pixels;
  std::ranges::sort(levels, kSortsBefore);
  levels.erase(std::unique(levels.begin(), levels.end(), std::not_fn(kSortsBefore)), levels.end());
  std::vector<std::size_t> places;
  places.reserve(pixels.size());
  for (const T pixel : pixels)
    places.push_back(static_cast<std::size_t>(std::ranges::lower_bound(levels, pixel, kSortsBefore) - levels.begin()));

  for (std::size_t y = 0; y < output.size.rows; ++y) {
    std::vector<int> counts(levels.size());
    std::size_t median = 0;
    int below = 0;
    const auto count_column = [&](std::size_t x, int change) {
      for (std::size_t row = y; row < y + side; ++row) {
        const std::size_t place = places[row * around.cols + x];
        counts[place] += change;
        below += place < median ? change : 0;
      }
    };
    for (std::size_t x = 0; x + 1 < side; ++x) count_column(x, 1);
    for (std::size_t x = 0; x < output.size.cols; ++x) {
      count_column(x + side - 1, 1);
      while (below > aperture * aperture / 2) below -= counts[--median];
      while (below + counts[median] <= aperture * aperture / 2) below += counts[median++];
      output(y, x) = levels[median];
      count_column(x, -1);
    }
  }
}

}  // namespace

template <class T>
Image<T> median_by_definition(const Median& median, ImageView<const T> input) {
  const int reach = median.aperture / 2;
  Image<T> output(input.size);
  for_each_row(input.size, [&](std::size_t y) {
    std::vector<T> square(static_cast<std::size_t>(median.aperture * median.aperture));
    for (std::size_t x = 0; x < input.size.cols; ++x) {
      auto next = square.begin();
      for (int dy = -reach; dy <= reach; ++dy) {
        for (int dx = -reach; dx <= reach; ++dx) *next++ = replicated(input, y, x, dy, dx);
      }
      const auto middle = square.begin() + std::ssize(square) / 2;
      std::nth_element(square.begin(), middle, square.end(), kSortsBefore);
      output(y, x) = *middle;
    }
  });
  return output;
}

template <class T>
Image<T> median_reference(const Median& median, ImageView<const std::type_identity_t<T>> input) {
  if (median.aperture <= 5) return select_along_rows<T>(input, median.aperture);
  constexpr std::size_t kBlock = 64;
  const Size size = input.size;
  Image<T> output(size);
  for_each_piece(size.pixels(), kBlock * size.cols, [&](std::size_t first, std::size_t count) {
    const std::size_t top = first / size.cols;
    const std::size_t rows = count / size.cols;
    for (std::size_t left = 0; left < size.cols; left += kBlock) {
      slide_squares<T>(input, median.aperture, top, left,
                       {&output(top, left), {rows, std::min(kBlock, size.cols - left)}, size.cols});
    }
  });
  return output;
}

template Image<std::uint8_t> median_reference<std::uint8_t>(const Median&, ImageView<const std::uint8_t>);
template Image<std::uint8_t> median_by_definition(const Median&, ImageView<const std::uint8_t>);
template Image<std::uint16_t> median_reference<std::uint16_t>(const Median&, ImageView<const std::uint16_t>);
template Image<std::uint16_t> median_by_definition(const Median&, ImageView<const std::uint16_t>);
template Image<float> median_reference<float>(const Median&, ImageView<const float>);
template Image<float> median_by_definition(const Median&, ImageView<const float>);

Algorithm describe_median() {
  return {.posers = {poser<std::uint8_t>(pose_median<std::uint8_t>), poser<std::uint16_t>(pose_median<std::uint16_t>),
                     poser<float>(pose_median<float>)}};
}

}  // namespace amasia
