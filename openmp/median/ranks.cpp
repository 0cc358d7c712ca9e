// A wide median of 16-bit or float samples. A thread sorts the pixels of a tile once, and cuts their ranks into blocks
// of 256. Running counts, by columns and then along a row, find the block that holds a square's median. In a block,
// each band of rows and of columns has the set of the ranks that lie there, as bits. The AND of two is the square's
// own.

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <tuple>

#include "core/kernels/median_math.hpp"
#include "openmp/median/wide.hpp"
#include "openmp/runtime/pixels.hpp"
#include "openmp/runtime/thread_rooms.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "openmp/median/ranks.cpp"
#include <hwy/foreach_target.h>

#include "openmp/runtime/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {
namespace {

constexpr std::size_t kSide = 128;  // of the largest tile
constexpr std::size_t kBlockRanks = 256;
constexpr std::size_t kMostBlocks = kSide * kSide / kBlockRanks;
constexpr std::size_t kMostDigitBits = 11;

struct alignas(32) RankSet {
  std::array<std::uint64_t, kBlockRanks / 64> words;
};

/// The place of the set bit that has `before` others below it.
HWY_INLINE int place_of_bit(std::uint64_t bits, int before) {
#if HWY_TARGET <= HWY_AVX2 && HWY_ARCH_X86_64
  return std::countr_zero(_pdep_u64(std::uint64_t{1} << before, bits));
#else
  for (; before > 0; --before) bits &= bits - 1;
  return std::countr_zero(bits);
#endif
}

/// It lives in a thread's room.
class RankedTile {
 public:
  /// Filters the squares of `out`, whose first has its centre at `top` and `left` of `in`.
  template <class T>
  void filter(ImageView<const T> in, std::size_t top, std::size_t left, ImageView<T> out, int aperture) {
    side_ = static_cast<std::size_t>(aperture);
    size_ = {out.size.rows + side_ - 1, out.size.cols + side_ - 1};
    const auto [lowest, highest] = load(in, top, left);
    sort(lowest, highest);
    make_sets();
    size_.pixels() <= kSide* kSide / 4 ? search<kMostBlocks / 4>(out) : search<kMostBlocks>(out);
  }

 private:
  /// A key, over a row and a column of a byte each.
  using Item = std::uint64_t;
  using Items = std::array<Item, kSide * kSide>;
  using Sums = std::array<std::int16_t, kMostBlocks>;

  template <class T>
  HWY_NOINLINE std::pair<std::uint32_t, std::uint32_t> load(ImageView<const T> in, std::size_t top, std::size_t left) {
    const auto [rows, cols] = size_;
    const int reach = static_cast<int>(side_ / 2);
    const bool is_inside = left >= side_ / 2 && left - side_ / 2 + cols <= in.size.cols;
    std::uint32_t lowest = UINT32_MAX;
    std::uint32_t highest = 0;
    std::array<T, kSide> replicated;
    for (std::size_t y = 0; y < rows; ++y) {
      const T* row = in.row(nearest(top + y, -reach, in.size.rows));
      for (std::size_t x = 0; x < cols && !is_inside; ++x) replicated[x] = row[nearest(left + x, -reach, in.size.cols)];
      const T* __restrict pixels = is_inside ? row + left - reach : replicated.data();
      Item* __restrict items = &items_[0][y * cols];
      for (std::size_t x = 0; x < cols; ++x) {
        const std::uint32_t key = key_of(pixels[x]);
        lowest = std::min(lowest, key);
        highest = std::max(highest, key);
        items[x] = Item{key} << 16 | y << 8 | x;
      }
    }
    return {lowest, highest};
  }

  /// A radix sort, on as few bits as the tile's range has.
  HWY_NOINLINE void sort(std::uint32_t lowest, std::uint32_t highest) {
    const std::size_t pixels = size_.pixels();
    const auto bits = static_cast<std::size_t>(std::bit_width(highest - lowest));
    const std::size_t passes = ceil_div(bits, kMostDigitBits);
    for (std::size_t pass = 0; pass < passes; ++pass) {
      const std::size_t digit_bits = ceil_div(bits, passes);
      const auto digit_of = [base = Item{lowest} << 16, shift = 16 + pass * digit_bits,
                             mask = (Item{1} << digit_bits) - 1](Item item) { return (item - base) >> shift & mask; };
      const Item* from = items_[pass % 2].data();
      Item* to = items_[1 - pass % 2].data();
      std::uint32_t* const end = counts_.data() + (1 << digit_bits);
      std::fill(counts_.data(), end, 0);
      for (std::size_t i = 0; i < pixels; ++i) ++counts_[digit_of(from[i])];
      std::exclusive_scan(counts_.data(), end, counts_.data(), 0U);
      for (std::size_t i = 0; i < pixels; ++i) to[counts_[digit_of(from[i])]++] = from[i];
    }
    sorted_ = items_[passes % 2].data();
  }

  /// From the set of each line to those of the bands.
  HWY_INLINE void join_lines(const std::array<RankSet, kSide>& lines, std::size_t count, RankSet* bands) const {
    const hn::CappedTag<std::uint64_t, kBlockRanks / 64> d;
    const std::size_t side = side_;
    for (std::size_t word = 0; word < kBlockRanks / 64; word += kLanes<decltype(d)>) {
      const auto line = [&](std::size_t i) AMASIA_INLINED { return hn::Load(d, &lines[i].words[word]); };
      auto band = hn::Zero(d);
      for (std::size_t i = 0; i + 1 < side; ++i) band = hn::Xor(band, line(i));
      for (std::size_t first = 0; first + side <= count; ++first) {
        band = hn::Xor(band, line(first + side - 1));
        hn::Store(band, d, &bands[first].words[word]);
        band = hn::Xor(band, line(first));
      }
    }
  }

  HWY_NOINLINE void make_sets() {
    const std::size_t pixels = size_.pixels();
    std::array<RankSet, kSide> rows;
    std::array<RankSet, kSide> cols;
    for (std::size_t block = 0; block * kBlockRanks < pixels; ++block) {
      std::fill_n(rows.begin(), size_.rows, RankSet{});
      std::fill_n(cols.begin(), size_.cols, RankSet{});
      const Item* items = sorted_ + block * kBlockRanks;
      for (std::size_t rank = 0, end = std::min(kBlockRanks, pixels - block * kBlockRanks); rank < end; ++rank) {
        const std::size_t y = items[rank] >> 8 & 255;
        const std::size_t x = items[rank] & 255;
        rows[y].words[rank / 64] |= std::uint64_t{1} << rank % 64;
        cols[x].words[rank / 64] |= std::uint64_t{1} << rank % 64;
        blocks_[y][x] = static_cast<std::uint8_t>(block);
      }
      join_lines(rows, size_.rows, row_sets_[block].data());
      join_lines(cols, size_.cols, col_sets_[block].data());
    }
  }

  /// The sample that has `before` of the square's others before it in the block.
  template <class T>
  [[nodiscard]] HWY_INLINE T sample_in(std::size_t block, std::size_t y, std::size_t x, int before) const {
    std::array<std::uint64_t, kBlockRanks / 64> own;
    std::size_t word = 0;
    int passed = 0;
    for (int sum = 0, i = 0; std::uint64_t& bits : own) {
      bits = row_sets_[block][y].words[static_cast<std::size_t>(i)] &
             col_sets_[block][x].words[static_cast<std::size_t>(i)];
      const int count = std::popcount(bits);
      sum += count;
      word += static_cast<std::size_t>(sum <= before);
      passed += count & -static_cast<int>(sum <= before);
      ++i;
    }
    const auto place = static_cast<std::size_t>(place_of_bit(own[word], before - passed));
    return sample_of<T>(static_cast<KeyOf<T>>(sorted_[block * kBlockRanks + word * 64 + place] >> 16));
  }

  /// Each column, and the square in hand, has a count of its ranks up to each of `kBlocks`.
  template <std::size_t kBlocks, class T>
  HWY_NOINLINE void search(ImageView<T> out) {
    const hn::CappedTag<std::int16_t, kBlocks> d;
    constexpr std::size_t kStep = kLanes<decltype(d)>;
    const std::size_t side = side_;
    const std::size_t cols = size_.cols;
    std::array<std::int16_t, 2 * kMostBlocks> ramp{};
    std::fill_n(&ramp[kMostBlocks], kMostBlocks, 1);
    const auto ones_from = [&](std::size_t block, std::size_t i)
                               AMASIA_INLINED { return hn::LoadU(d, &ramp[kMostBlocks - block + i]); };
    std::fill_n(columns_.begin(), cols, Sums{});
    const auto before_median = static_cast<std::int16_t>(side * side / 2);
    for (std::size_t bottom = 0; bottom < size_.rows; ++bottom) {
      for (std::size_t x = 0; x < cols; ++x) {
        const std::size_t entering = blocks_[bottom][x];
        const std::size_t leaving = bottom >= side ? blocks_[bottom - side][x] : kMostBlocks;
        for (std::size_t i = 0; i < kBlocks; i += kStep)
          hn::Store(hn::Load(d, &columns_[x][i]) + ones_from(entering, i) - ones_from(leaving, i), d, &columns_[x][i]);
      }
      if (bottom + 1 < side) continue;
      hn::Vec<decltype(d)> square[kBlocks / kStep];
      for (std::size_t i = 0; i < kBlocks; i += kStep) {
        square[i / kStep] = hn::Zero(d);
        for (std::size_t x = 0; x + 1 < side; ++x) square[i / kStep] += hn::Load(d, &columns_[x][i]);
      }
      // A count of 0 stands before the first block's.
      alignas(kCacheLine) std::array<std::int16_t, 2 * kMostBlocks> sums;
      sums[kMostBlocks - 1] = 0;
      for (std::size_t x = 0; x < out.size.cols; ++x) {
        std::size_t block = kBlocks;
        for (std::size_t i = 0; i < kBlocks; i += kStep) {
          const auto whole = square[i / kStep] + hn::Load(d, &columns_[x + side - 1][i]);
          hn::Store(whole, d, &sums[kMostBlocks + i]);
          block -= hn::CountTrue(d, hn::Gt(whole, hn::Set(d, before_median)));
          square[i / kStep] = whole - hn::Load(d, &columns_[x][i]);
        }
        out(bottom + 1 - side, x) =
            sample_in<T>(block, bottom + 1 - side, x, before_median - sums[kMostBlocks + block - 1]);
      }
    }
  }

  alignas(kCacheLine) std::array<Sums, kSide> columns_;
  // The pitch keeps a row's sets in different blocks from sharing a set of the cache.
  std::array<std::array<RankSet, kSide - 6>, kMostBlocks> row_sets_;
  std::array<std::array<RankSet, kSide - 6>, kMostBlocks> col_sets_;
  std::array<Items, 2> items_;
  std::array<std::uint32_t, 1 << kMostDigitBits> counts_;
  std::array<std::array<std::uint8_t, kSide>, kSide> blocks_;  ///< of each pixel
  const Item* sorted_;
  Size size_;  ///< of the tile's input
  std::size_t side_;
};

/// A small tile stays in the nearer caches, and a large one has less margin.
constexpr std::size_t squares_across(int aperture) {
  return (aperture <= 21 ? kSide / 2 : kSide) + 1 - static_cast<std::size_t>(aperture);
}

/// The band numbers the tiles of all frames.
template <class T>
void filter_tiles(BatchView<const T> input, BatchView<T> output, Band band, int aperture, void* room) {
  auto* tile = new (room) RankedTile;
  const Size size = input.size.frame;
  const std::size_t step = squares_across(aperture);
  const std::size_t across = ceil_div(size.cols, step);
  for_each_frame(band, ceil_div(size.rows, step) * across, [&](std::size_t frame, Band tiles) {
    for (std::size_t i = tiles.begin; i < tiles.end && !is_interrupted(); ++i) {
      const std::size_t top = i / across * step;
      const std::size_t left = i % across * step;
      const Size part{std::min(step, size.rows - top), std::min(step, size.cols - left)};
      tile->filter<T>(input.frame(frame), top, left, {&output.frame(frame)(top, left), part, output.stride}, aperture);
    }
  });
}

// Highway cannot export a template.
auto tile_filters() { return std::tuple(&filter_tiles<std::uint16_t>, &filter_tiles<float>); }

}  // namespace
}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace amasia::openmp {

HWY_EXPORT(tile_filters);

template <class T>
Pipeline wide_median(Runtime& runtime, int aperture, BatchOf<T> size, Workspace& workspace) {
  const std::size_t step = HWY_NAMESPACE::squares_across(aperture);
  const std::size_t tiles = size.frames * ceil_div(size.frame.rows, step) * ceil_div(size.frame.cols, step);
  const ThreadRooms rooms(workspace, runtime.team(), tiles, sizeof(HWY_NAMESPACE::RankedTile));
  const auto filter = std::get<decltype(&HWY_NAMESPACE::filter_tiles<T>)>(HWY_DYNAMIC_DISPATCH(tile_filters)());
  return {{"median", [=, team = runtime.team()](const Operands& images) {
             team.share(tiles, [&](Band band) {
               filter(batch_of<const T>(images.input()), batch_of<T>(images.output()), band, aperture, rooms.of(band));
             });
           }}};
}

template Pipeline wide_median(Runtime&, int, BatchOf<std::uint16_t>, Workspace&);
template Pipeline wide_median(Runtime&, int, BatchOf<float>, Workspace&);

}  // namespace amasia::openmp
#endif
