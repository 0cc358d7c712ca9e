// A wide median of bytes, in a time that no aperture changes, after Perreault and Hébert (2007). Each column has a
// histogram of the square's rows, and a square's histogram gains one column and loses one. The counts are running sums
// in two levels, so that a comparison of vectors finds the median. Bound by vector additions.

#include <algorithm>
#include <array>
#include <utility>

#include "core/operations/median.hpp"
#include "openmp/median/wide.hpp"
#include "openmp/runtime/pixels.hpp"
#include "openmp/runtime/thread_rooms.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "openmp/median/histograms.cpp"
#include <hwy/foreach_target.h>

#include "openmp/runtime/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {
namespace {

constexpr std::size_t kSixteen = 16;
constexpr std::size_t kStripCols = 768;  // so that the columns stay in the second-level cache

/// `fine[level]` counts the pixels up to that level, among the 16 levels that share its upper half. `coarse[upper]`
/// counts all those up to that upper half.
template <class Count>
struct alignas(32) Counts {
  std::array<Count, 256> fine;
  std::array<Count, kSixteen> coarse;
};
using Column = Counts<std::uint8_t>;

/// 16 of these, from number `16 - first` on, are 1 from `first` on.
alignas(32) constexpr std::array<std::uint8_t, 2 * kSixteen> kRamp = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
                                                                      1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};

template <bool kEnters>
HWY_INLINE void count_pixel(Column& column, std::size_t level) {
  const hn::FixedTag<std::uint8_t, kSixteen> d;
  const auto change = [&](std::uint8_t* sums, std::size_t first) AMASIA_INLINED {
    const auto ramp = hn::LoadU(d, &kRamp[kSixteen - first]);
    hn::Store(kEnters ? hn::Add(hn::Load(d, sums), ramp) : hn::Sub(hn::Load(d, sums), ramp), d, sums);
  };
  change(column.coarse.data(), level / kSixteen);
  change(&column.fine[level / kSixteen * kSixteen], level % kSixteen);
}

/// A column's counts are below 128, so their differences fit signed bytes.
template <std::size_t kLength = kSixteen, class Count>
HWY_INLINE void slide(Count* square, const std::uint8_t* entering, const std::uint8_t* leaving) {
  const hn::CappedTag<Count, kLength> d;
  const hn::Rebind<std::uint8_t, decltype(d)> bytes;
#pragma GCC unroll 16
  for (std::size_t i = 0; i < kLength; i += kLanes<decltype(d)>) {
    const auto change = hn::Sub(hn::LoadU(bytes, entering + i), hn::LoadU(bytes, leaving + i));
    if constexpr (sizeof(Count) == 1) {
      hn::StoreU(hn::Add(hn::LoadU(d, square + i), change), d, square + i);
    } else {
      const auto wide = hn::PromoteTo(d, hn::BitCast(hn::RebindToSigned<decltype(bytes)>(), change));
      hn::StoreU(hn::Add(hn::LoadU(d, square + i), wide), d, square + i);
    }
  }
}

/// How many of 16 running sums are at most `limit`.
template <class Count>
HWY_INLINE std::size_t count_up_to(const Count* sums, int limit) {
  const hn::CappedTag<Count, kSixteen> d;
  std::size_t above = 0;
  for (std::size_t i = 0; i < kSixteen; i += kLanes<decltype(d)>)
    above += hn::CountTrue(d, hn::Gt(hn::LoadU(d, sums + i), hn::Set(d, static_cast<Count>(limit))));
  return kSixteen - above;
}

/// `columns` has an empty one before it.
template <class Count>
HWY_NOINLINE void filter_row(const Column* columns, std::size_t side, std::uint8_t* medians, std::size_t cols) {
  const auto before_median = static_cast<int>(side * side / 2);
  alignas(kCacheLine) Counts<Count> square{};
  // Counts in bytes are cheap enough to slide whole. Of wider ones, only the 16 that hold the median catch up.
  constexpr bool kSlidesAll = sizeof(Count) == 1;
  std::array<std::size_t, kSixteen> ends{};  // of the squares that they count
  const Column& none = columns[-1];
  const auto catch_up = [&](std::size_t first, std::size_t x) AMASIA_INLINED {
    const std::size_t end = std::exchange(ends[first / kSixteen], x + side);
    if (end <= x) std::fill_n(&square.fine[first], kSixteen, 0);
    for (std::size_t i = std::max(end, x); i < x + side; ++i)
      slide(&square.fine[first], &columns[i].fine[first], &(end <= x ? none : columns[i - side]).fine[first]);
  };
  for (std::size_t x = 0; x < cols + side - 1; ++x) {
    const Column& leaving = x < side ? none : columns[x - side];
    slide(square.coarse.data(), columns[x].coarse.data(), leaving.coarse.data());
    if (kSlidesAll) slide<256>(square.fine.data(), columns[x].fine.data(), leaving.fine.data());
    if (x + 1 < side) continue;
    const std::size_t upper = count_up_to(square.coarse.data(), before_median);
    if (!kSlidesAll) catch_up(upper * kSixteen, x + 1 - side);
    const int below = upper == 0 ? 0 : square.coarse[upper - 1];
    const std::size_t lower = count_up_to(&square.fine[upper * kSixteen], before_median - below);
    medians[x + 1 - side] = static_cast<std::uint8_t>(upper * kSixteen + lower);
  }
}

void filter_strip(ImageView<const std::uint8_t> in, ImageView<std::uint8_t> out, Band rows, std::size_t left,
                  int aperture, Column* room) {
  const auto side = static_cast<std::size_t>(aperture);
  const int reach = aperture / 2;
  const std::size_t cols = std::min(kStripCols, in.size.cols - left);
  const std::size_t width = cols + side - 1;
  std::fill_n(room, width + 1, Column{});
  Column* const columns = room + 1;
  const auto count_row = [&]<bool kEnters>(std::bool_constant<kEnters>, std::size_t y, int dy) AMASIA_INLINED {
    const std::uint8_t* row = in.row(nearest(y, dy, in.size.rows));
    for (std::size_t x = 0; x < width; ++x)
      count_pixel<kEnters>(columns[x], row[nearest(left + x, -reach, in.size.cols)]);
  };
  for (int dy = -reach; dy < reach; ++dy) count_row(std::true_type(), rows.begin, dy);
  for (std::size_t y = rows.begin; y < rows.end && !is_interrupted(); ++y) {
    count_row(std::true_type(), y, reach);
    (side * side < 256 ? filter_row<std::uint8_t> : filter_row<std::int16_t>)(columns, side, &out(y, left), cols);
    count_row(std::false_type(), y, -reach);
  }
}

void filter_band(BatchView<const std::uint8_t> input, BatchView<std::uint8_t> output, Band band, int aperture,
                 void* room) {
  for_each_frame(band, input.size.frame.rows, [&](std::size_t frame, Band rows) {
    for (std::size_t left = 0; left < input.size.frame.cols; left += kStripCols)
      filter_strip(input.frame(frame), output.frame(frame), rows, left, aperture, static_cast<Column*>(room));
  });
}

}  // namespace
}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace amasia::openmp {

HWY_EXPORT(filter_band);

Pipeline wide_median(Runtime& runtime, int aperture, BatchOf<std::uint8_t> size, Workspace& workspace) {
  const std::size_t rows = size.frames * size.frame.rows;
  const std::size_t columns = std::min(HWY_NAMESPACE::kStripCols, size.frame.cols) + kWidestMedian;
  const ThreadRooms rooms(workspace, runtime.team(), rows, columns * sizeof(HWY_NAMESPACE::Column));
  return {{"median", [=, team = runtime.team()](const Operands& images) {
             team.share(rows, [&](Band band) {
               HWY_DYNAMIC_DISPATCH(filter_band)(batch_of<const std::uint8_t>(images.input()),
                                                 batch_of<std::uint8_t>(images.output()), band, aperture,
                                                 rooms.of(band));
             });
           }}};
}

}  // namespace amasia::openmp
#endif
