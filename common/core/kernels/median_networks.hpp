// The median as a walk down a few neighbouring columns, four rows to a step. It follows the idea of Adams (2021): sort
// small parts once, and let every square that holds a part share it.
//
// 1. The pixels that a square takes from a row are sorted. Two neighbouring columns share all but one of them.
// 2. The sorted rows are merged in pairs.
// 3. Two squares, one above the other, share all their rows but one each. Those pairs are merged into their core.
// 4. Each median comes from the core and the square's own row. Only the middle of the core can hold it, so most of the
//    core's merge is never computed.

#pragma once

#include "core/kernels/networks.hpp"
#include "core/planning/strips.hpp"

namespace amasia {

inline constexpr int kMedianStepRows = 4;

/// A walk's two networks. Their inputs end with rows of `row_inputs()` pixels, from the top down.
class MedianWalk {
 public:
  /// `columns` is 1, or even.
  constexpr MedianWalk(int aperture, int columns)
      : side_(static_cast<std::size_t>(aperture)), columns_(static_cast<std::size_t>(columns)) {}

  [[nodiscard]] constexpr std::size_t row_inputs() const { return columns_ + side_ - 1; }
  /// How many values one step hands to the next.
  [[nodiscard]] constexpr std::size_t state_size() const { return columns_ * side_ * (3 * reach() - 1); }

  /// From all but the last row of the first square, to the state.
  [[nodiscard]] constexpr Network start() const {
    NetworkBuilder builder((side_ - 1) * row_inputs());
    Columns columns;
    for (std::size_t row = 0; row + 1 < side_; ++row) add_row(builder, columns, row % 2 == 0, row > 0);
    give_state(builder, columns, 0);
    return builder.finish();
  }

  /// From the state and the next rows, to the next state and then those many rows of medians.
  [[nodiscard]] constexpr Network step() const {
    NetworkBuilder builder(state_size() + kMedianStepRows * row_inputs());
    Columns columns;
    for (std::size_t x = 0; x < columns_; ++x) {
      for (std::size_t i = 0; i < reach(); ++i) columns[x].even_rows.add(builder.take(side_));
      for (std::size_t i = 1; i < reach(); ++i) columns[x].pairs.add(builder.take(2 * side_));
      columns[x].odd_rows.add(builder.take(side_));
    }
    for (int row = 0; row < kMedianStepRows; ++row) add_row(builder, columns, row % 2 == 0, true);
    give_state(builder, columns, kMedianStepRows / 2);

    Wires medians[kMedianStepRows];
    for (std::size_t x = 0; x < columns_; ++x) {
      const Column& own = columns[x];
      // At aperture 7, the two cores share two of their three pairs.
      const Wires shared = reach() == 3 ? middle(builder.merge(own.pairs[1], own.pairs[2]), 3 * side_) : Wires{};
      for (std::size_t i = 0; i < 2; ++i) {
        const Wires rest = reach() == 2 ? own.pairs[i + 1] : shared;
        const Wires core = middle(builder.merge(rest, own.pairs[reach() == 3 ? 3 * i : i]), side_);
        medians[2 * i].add(builder.median(core, own.even_rows[i])[0]);
        medians[2 * i + 1].add(builder.median(core, own.odd_rows[i + 1])[0]);
      }
    }
    for (const Wires& row : medians) builder.give(row);
    return builder.finish();
  }

 private:
  static constexpr std::size_t kMostColumns = 8;

  /// Sorted rows, counted from the top of the first square. A pair is an odd row and the one below it.
  struct Column {
    FixedList<Wires, 5> even_rows;
    FixedList<Wires, 3> odd_rows;
    FixedList<Wires, 4> pairs;
  };
  using Columns = Column[kMostColumns];

  [[nodiscard]] constexpr std::size_t reach() const { return side_ / 2; }

  /// Those of a sorted list that can still be the median, once `others` have joined them.
  static constexpr Wires middle(const Wires& sorted, std::size_t others) {
    return sorted.part((sorted.size - others - 1) / 2, others + 1);
  }

  constexpr void add_row(NetworkBuilder& builder, Columns& columns, bool is_even, bool has_row_above) const {
    const Wires pixels = builder.take(row_inputs());
    Wires shared;
    for (std::size_t x = 0; x < columns_; ++x) {
      if (x % 2 == 0 && columns_ > 1) shared = builder.sort(pixels.part(x + 1, side_ - 1));
      const Wires sorted =
          columns_ > 1 ? builder.merge(shared, pixels.part(x + x % 2 * (side_ - 1), 1)) : builder.sort(pixels);
      Column& own = columns[x];
      if (is_even && has_row_above) own.pairs.add(builder.merge(own.odd_rows[own.odd_rows.size - 1], sorted));
      is_even ? own.even_rows.add(sorted) : own.odd_rows.add(sorted);
    }
  }

  /// Leaves out the first `done` even rows and pairs.
  constexpr void give_state(NetworkBuilder& builder, const Columns& columns, std::size_t done) const {
    for (std::size_t x = 0; x < columns_; ++x) {
      const Column& own = columns[x];
      for (std::size_t i = done; i < own.even_rows.size; ++i) builder.give(own.even_rows[i]);
      for (std::size_t i = done; i < own.pairs.size; ++i) builder.give(own.pairs[i]);
      builder.give(own.odd_rows[own.odd_rows.size - 1]);
    }
  }

  std::size_t side_;
  std::size_t columns_;
};

template <int kAperture, int kColumns>
inline constexpr Network kMedianStart = MedianWalk(kAperture, kColumns).start();
template <int kAperture, int kColumns>
inline constexpr Network kMedianStep = MedianWalk(kAperture, kColumns).step();

/// For GPUs, where a thread walks down a few columns.
constexpr StripShape median_strips(int aperture, int cols, int tallest) {
  return {.cols = cols, .warm_up = aperture / 2 + 1, .tallest = tallest, .multiple = kMedianStepRows};
}

/// On NVIDIA's GPUs, minima and maxima have one pipeline, which takes an instruction every other cycle. So some of the
/// comparators that give both results use three additions instead, which have another.
constexpr bool orders_by_adding(const Network& network, std::size_t index) {
  constexpr std::size_t kInEight = 4;
  const Comparator& comparator = network.comparators[index];
  return comparator.gives_low && comparator.gives_high && index * kInEight % 8 < kInEight;
}

}  // namespace amasia
