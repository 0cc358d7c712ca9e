// A network of minima and maxima that is right for all inputs of zeros and ones is right for all levels. Each bit of a
// word here is one such input.

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/kernels/median_networks.hpp"

namespace amasia::test {
namespace {

using Bits = std::vector<std::uint64_t>;

/// Results that the network calls unused are left 0.
Bits outputs_of(const Network& network, Bits values) {
  values.resize(network.wires());
  std::uint64_t* const wires = values.data();
  std::uint64_t* result = wires + network.inputs;
  for (const Comparator& comparator : network.comparators) {
    *result++ = comparator.gives_low ? wires[comparator.a] & wires[comparator.b] : 0;
    *result++ = comparator.gives_high ? wires[comparator.a] | wires[comparator.b] : 0;
  }
  Bits outputs;
  for (const Wire wire : network.outputs) outputs.push_back(wires[wire]);
  return outputs;
}

TEST(Networks, SortEveryRowOfZerosAndOnes) {
  for (std::size_t size = 1; size <= 7; ++size) {
    NetworkBuilder builder(size);
    builder.give(builder.sort(builder.take(size)));
    const Network network = builder.finish();
    for (unsigned row = 0; row < 1U << size; ++row) {
      Bits pixels;
      for (std::size_t i = 0; i < size; ++i) pixels.push_back(row >> i & 1);
      Bits sorted(size - static_cast<std::size_t>(std::popcount(row)), 0);
      sorted.resize(size, 1);
      ASSERT_EQ(outputs_of(network, pixels), sorted);
    }
  }
}

/// The squares of zeros and ones whose median one changed pixel would flip, as the number of ones in each row. A
/// network never turns more ones into fewer, so these decide all the others.
std::vector<std::vector<std::size_t>> closest_squares(std::size_t side, std::size_t ones) {
  std::vector<std::vector<std::size_t>> squares;
  std::vector<std::size_t> counts(side);
  for (std::size_t sum = 0, row = 0; row < side;) {
    if (sum == ones) squares.push_back(counts);
    for (row = 0; row < side && counts[row] == side; ++row) sum -= std::exchange(counts[row], 0);
    if (row < side) ++counts[row], ++sum;
  }
  return squares;
}

struct WalkOfBits {
  std::size_t side;
  std::size_t columns;
  MedianWalk walk{static_cast<int>(side), static_cast<int>(columns)};
  Network start = walk.start();
  Network step = walk.step();

  [[nodiscard]] std::uint64_t median_at(const Bits& pixels, std::size_t y, std::size_t x) const {
    const std::uint64_t* next = pixels.data() + start.inputs;
    Bits values = outputs_of(start, Bits(pixels.data(), next));
    for (std::size_t row = 0; row <= y; row += kMedianStepRows, next += step.inputs - walk.state_size()) {
      values.resize(walk.state_size());
      values.insert(values.end(), next, next + step.inputs - walk.state_size());
      values = outputs_of(step, values);
    }
    return values[walk.state_size() + y % kMedianStepRows * columns + x];
  }
};

/// 64 squares from number `first` on, one in each bit.
template <class Squares>
Bits square_bits(const Squares& squares, std::size_t first, std::size_t side) {
  Bits square(side * side);
  for (std::size_t bit = 0; bit < 64; ++bit) {
    const std::size_t* counts = squares[(first + bit) % squares.size()].data();
    for (std::size_t y = 0; y < side; ++y) {
      for (std::size_t i = 0; i < counts[y]; ++i) square[y * side + (i + bit) % side] |= 1UL << bit;
    }
  }
  return square;
}

// Rows are sorted first, so only their counts matter. Every pixel outside the square votes against its median.
void expect_every_median(std::size_t side, std::size_t columns, std::uint64_t median) {
  constexpr std::size_t kRows = 2UL * kMedianStepRows;
  const auto squares = closest_squares(side, side * side / 2 + median);
  const WalkOfBits own{side, columns};
  const std::size_t width = own.walk.row_inputs();
  for (std::size_t first = 0; first < squares.size(); first += 64) {
    const Bits square = square_bits(squares, first, side);
    for (std::size_t place = 0; place < kRows * columns; ++place) {
      const std::size_t y = place / columns;
      const std::size_t x = place % columns;
      Bits pixels((kRows + side - 1) * width, median - 1);
      for (std::size_t i = 0; i < side; ++i) std::copy_n(&square[i * side], side, &pixels[(y + i) * width + x]);
      ASSERT_EQ(own.median_at(pixels, y, x), -median) << "aperture " << side << ", row " << y << ", column " << x;
    }
  }
}

TEST(Networks, FindEveryMedianOfZerosAndOnes) {
  for (const auto& [side, most_columns] : {std::pair(3UL, 8UL), {5, 4}, {7, 2}}) {
    for (std::size_t columns = 1; columns <= most_columns; columns *= 2) {
      for (const std::uint64_t median : {0U, 1U}) expect_every_median(side, columns, median);
    }
  }
}

}  // namespace
}  // namespace amasia::test
