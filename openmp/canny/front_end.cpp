// From pixels to bit planes. The front end rolls down a piece of the image, with its last three rows of gradients
// in buffers that stay in the first-level cache. Suppression has no branch: it selects the rival that each lane must
// beat. L1 magnitudes at apertures 3 and 5 fit 16-bit lanes; everything else takes 32.

#include <limits>
#include <utility>

#include "core/arithmetic.hpp"
#include "openmp/canny/bits.hpp"
#include "openmp/runtime/pixels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "openmp/canny/front_end.cpp"
#include <hwy/foreach_target.h>

#include "openmp/runtime/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {
namespace {

/// The rows that a thread finishes before it moves along, which keeps what it prefetches close at hand.
constexpr std::size_t kPieceRows = 64;

template <class Lane, int kAperture, bool kL2>
class FrontEnd {
 public:
  static constexpr std::size_t kPieceCols = 2048 / sizeof(Lane);

  FrontEnd(const Operands& images, std::size_t frame, Thresholds limits)
      : input_(batch_of<const Sample>(images.input()).frame(frame)),
        second_input_(kAperture == 0 ? batch_of<const Sample>(images.input(1)).frame(frame) : input_),
        size_(input_.size),
        ahead_(size_.cols > kPieceCols ? 3 * input_.stride : prefetch_distance(input_)),
        limits_(limits) {}

  void run_piece(std::size_t top, std::size_t bottom, std::size_t left, BitPlane candidates, BitPlane strong) {
    left_ = left;
    cols_ = std::min(kPieceCols, size_.cols - left);
    Row* above = rows_.data();
    Row* here = above + 1;
    Row* below = above + 2;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      filter_down(top - 1 + i);
      find_row(top - 1 + i, rows_[i]);
    }
    for (std::size_t y = top; y < bottom; ++y) {
      // In this order no step loads what the one before has just stored, which would stall on short rows.
      const bool goes_on = y + 1 < bottom;
      if (goes_on) filter_down(y + 2);
      suppress(*above, *here, *below, &candidates(y, left / kWordBits), &strong(y, left / kWordBits));
      if (goes_on) find_row(y + 2, *above);
      above = std::exchange(here, std::exchange(below, above));
    }
  }

 private:
  using Sample = std::conditional_t<kAperture == 0, std::int16_t, std::uint8_t>;
  using D = hn::ScalableTag<Lane>;
  using Vector = hn::Vec<D>;
  static constexpr D kD{};
  static constexpr std::ptrdiff_t kStep = kLanes<D>;
  static constexpr int kRadius = kAperture / 2;
  static constexpr GradientTaps kTaps{kAperture};
  /// A squared magnitude can be 2^31, so wide ones are held less 1, to compare as signed numbers.
  static constexpr Lane kZero = kL2 ? -1 : 0;

  /// Indexed by column from the piece's first, with room for two vectors before it and after its last. Lanes
  /// that were never set reach only pixels outside the image, whose magnitudes are cleared.
  struct Buffer {
    alignas(64) std::array<Lane, kPieceCols + 4 * kStep> lanes;

    Lane* at(std::ptrdiff_t x) { return lanes.data() + 2 * kStep + x; }
    [[nodiscard]] HWY_INLINE Vector load(std::ptrdiff_t x) const { return hn::LoadU(kD, lanes.data() + 2 * kStep + x); }
  };
  struct Row {
    Buffer gx, gy, m;
  };

  /// Calls `visit(x)` for vectors that cover the image's part of the piece and a vector on either side, then repeats
  /// the border columns of `buffers` outwards. `x` counts from the piece's first column.
  template <class Visit>
  HWY_INLINE void over_input(const Visit& visit, std::initializer_list<Buffer*> buffers) const {
    const std::ptrdiff_t begin = left_ == 0 ? 0 : -kStep;
    const auto end = static_cast<std::ptrdiff_t>(std::min(cols_ + kStep, size_.cols - left_));
    std::ptrdiff_t x = begin;
    for (; x + kStep <= end; x += kStep)
      visit(x, [](auto d, const auto* from) AMASIA_INLINED { return hn::LoadU(d, from); });
    if (x < end)
      visit(x, [&](auto d, const auto* from)
                   AMASIA_INLINED { return load_first(d, from, static_cast<std::size_t>(end - x)); });
    for (Buffer* buffer : buffers) {
      std::fill_n(buffer->at(begin - kRadius), kRadius, *buffer->at(begin));
      std::fill_n(buffer->at(end), kRadius, *buffer->at(end - 1));
    }
  }

  /// The weighted sum of `value(tap)`, for taps that are symmetric (smoothing) or antisymmetric (derivative).
  template <bool kSmooth, class Value>
  HWY_INLINE static Vector filter(const Value& value) {
    const int* taps = kSmooth ? kTaps.smoothing : kTaps.derivative;
    const auto times = [](int weight, Vector v) AMASIA_INLINED {
      if (weight <= 2) return weight == 1 ? v : hn::Add(v, v);
      return hn::Mul(v, hn::Set(kD, static_cast<Lane>(weight)));
    };
    Vector sum = kSmooth ? times(taps[kRadius], value(kRadius)) : hn::Zero(kD);
#pragma GCC unroll 3
    for (int i = kRadius + 1; i < kAperture; ++i) {
      const Vector mirrored = value(kAperture - 1 - i);
      sum = hn::Add(sum, times(taps[i], kSmooth ? hn::Add(value(i), mirrored) : hn::Sub(value(i), mirrored)));
    }
    return sum;
  }

  void filter_down(std::size_t /*y*/)
    requires(kAperture == 0)
  {}

  void filter_down(std::size_t y)
    requires(kAperture > 0)
  {
    if (y >= size_.rows) return;
    std::array<const std::uint8_t*, kAperture> rows{};
    for (int i = 0; i < kAperture; ++i) rows.data()[i] = input_.row(nearest(y, i - kRadius, size_.rows)) + left_;
    const std::uint8_t* upcoming = input_.row(y) + kRadius * input_.stride + ahead_ + left_;
    over_input(
        [&](std::ptrdiff_t x, auto load) AMASIA_INLINED {
          prefetch(upcoming + x);
          std::array<Vector, kAperture> column;
          for (std::size_t i = 0; i < column.size(); ++i)
            column[i] = hn::PromoteTo(kD, load(hn::Rebind<std::uint8_t, D>(), rows[i] + x));
          const auto value = [&](int i) AMASIA_INLINED { return column[static_cast<std::size_t>(i)]; };
          hn::Store(filter<true>(value), kD, smooth_.at(x));
          hn::Store(filter<false>(value), kD, slope_.at(x));
        },
        {&smooth_, &slope_});
  }

  HWY_INLINE static Vector scaled(Vector sum) {
    if constexpr (kAperture != 7) return sum;
    const Vector is_odd = hn::And(hn::ShiftRight<4>(sum), hn::Set(kD, 1));
    return hn::ShiftRight<4>(hn::Add(hn::Add(sum, is_odd), hn::Set(kD, 7)));
  }

  HWY_INLINE static void keep(Row& row, std::ptrdiff_t x, Vector gx, Vector gy) {
    hn::Store(gx, kD, row.gx.at(x));
    hn::Store(gy, kD, row.gy.at(x));
    hn::Store(kL2 ? hn::Add(hn::Mul(gx, gx), hn::Add(hn::Mul(gy, gy), hn::Set(kD, kZero)))
                  : hn::Add(hn::Abs(gx), hn::Abs(gy)),
              kD, row.m.at(x));
  }

  /// Magnitudes are 0 outside the image, and `y` may be just outside it. It follows filter_down(y).
  void find_row(std::size_t y, Row& row) {
    const auto cols = static_cast<std::ptrdiff_t>(cols_);
    if (y >= size_.rows) {
      for (std::ptrdiff_t x = -kStep; x <= cols + kStep; x += kStep) hn::Store(hn::Set(kD, kZero), kD, row.m.at(x));
      return;
    }
    const bool is_first = left_ == 0;
    const bool is_last = left_ + cols_ == size_.cols;
    if constexpr (kAperture == 0) {
      const std::int16_t* gx = input_.row(y) + left_;
      const std::int16_t* gy = second_input_.row(y) + left_;
      over_input(
          [&](std::ptrdiff_t x, auto load) AMASIA_INLINED {
            const hn::Rebind<std::int16_t, D> narrow;
            prefetch(gx + ahead_ + x);
            prefetch(gy + ahead_ + x);
            keep(row, x, hn::PromoteTo(kD, load(narrow, gx + x)), hn::PromoteTo(kD, load(narrow, gy + x)));
          },
          {});
    } else {
      for (std::ptrdiff_t x = is_first ? 0 : -kStep; x < (is_last ? cols : cols + 1); x += kStep) {
        keep(row, x, scaled(filter<false>([&](int i) AMASIA_INLINED { return smooth_.load(x + i - kRadius); })),
             scaled(filter<true>([&](int i) AMASIA_INLINED { return slope_.load(x + i - kRadius); })));
      }
    }
    if (is_first) *row.m.at(-1) = kZero;
    if (is_last) hn::StoreU(hn::Set(kD, kZero), kD, row.m.at(cols));
  }

  /// floor(across * tan(22.5 degrees))
  HWY_INLINE static Vector shallow_limit(Vector across) {
    if constexpr (sizeof(Lane) == 2) {
      return hn::MulHigh(across, hn::Set(kD, 2 * kShallow));
    } else {
      return hn::ShiftRight<15>(hn::Mul(across, hn::Set(kD, kShallow)));
    }
  }

  /// What a pixel must exceed. It may equal the neighbour to its right or below it.
  HWY_INLINE static Vector rival(const Row& above, const Row& here, const Row& below, std::ptrdiff_t x) {
    const Vector gx = here.gx.load(x);
    const Vector gy = here.gy.load(x);
    const Vector across = hn::Abs(gx);
    const Vector down = hn::Abs(gy);
    const Vector one = hn::Set(kD, 1);
    const Vector limit = shallow_limit(across);
    // The slope is in lowest terms, so a pixel lies exactly on it only if across is 32768.
    const Vector shallow = kAperture == 0 ? hn::Sub(limit, hn::ShiftRight<15>(across)) : limit;
    // Highway 1.0.3's IfNegativeThenElse() is wrong for 32-bit lanes on SSSE3.
    const Vector diagonal =
        hn::IfThenElse(hn::Lt(hn::Xor(gx, gy), hn::Zero(kD)), hn::Max(above.m.load(x + 1), below.m.load(x - 1)),
                       hn::Max(above.m.load(x - 1), below.m.load(x + 1)));
    const Vector not_horizontal = hn::IfThenElse(hn::Gt(down, hn::Add(limit, hn::Add(across, across))),
                                                 hn::Max(above.m.load(x), hn::Sub(below.m.load(x), one)), diagonal);
    return hn::IfThenElse(hn::Gt(down, shallow), not_horizontal,
                          hn::Max(here.m.load(x - 1), hn::Sub(here.m.load(x + 1), one)));
  }

  HWY_INLINE static std::uint64_t bits_of(hn::Mask<D> mask) {
    std::uint64_t bits = 0;
    hn::StoreMaskBits(kD, mask, reinterpret_cast<std::uint8_t*>(&bits));
    return bits;
  }

  void suppress(const Row& above, const Row& here, const Row& below, std::uint64_t* candidates,
                std::uint64_t* strong) const {
    const auto threshold = [](std::uint32_t value) AMASIA_INLINED {
      return hn::Set(kD, static_cast<Lane>(std::min<std::int64_t>(value, std::numeric_limits<Lane>::max()) + kZero));
    };
    const Vector low = threshold(limits_.low);
    const Vector high = threshold(limits_.high);
    const auto suppress_word = [&](std::size_t word, std::ptrdiff_t bits) AMASIA_INLINED {
      std::uint64_t is_candidate = 0;
      std::uint64_t is_strong = 0;
#pragma GCC unroll 4
      for (std::ptrdiff_t bit = 0; bit < bits; bit += kStep) {
        const std::ptrdiff_t x = static_cast<std::ptrdiff_t>(word * kWordBits) + bit;
        const Vector m = here.m.load(x);
        is_candidate |= bits_of(hn::Gt(m, hn::Max(rival(above, here, below, x), low))) << bit;
        is_strong |= bits_of(hn::Gt(m, high)) << bit;
      }
      candidates[word] = is_candidate;
      strong[word] = is_candidate & is_strong;
    };
    const std::size_t cols = cols_;
    for (std::size_t word = 0; word < cols / kWordBits; ++word) suppress_word(word, kWordBits);
    if (cols % kWordBits != 0) suppress_word(cols / kWordBits, cols % kWordBits);
  }

  Buffer smooth_, slope_;
  std::array<Row, 3> rows_;
  ImageView<const Sample> input_;
  ImageView<const Sample> second_input_;
  Size size_;
  std::size_t ahead_;  ///< how far to prefetch
  std::size_t left_ = 0;
  std::size_t cols_ = 0;
  Thresholds limits_;
};

template <int kAperture, bool kL2>
void run_front_end(const Operands& images, std::size_t frame, Thresholds limits, Band rows, BitPlane candidates,
                   BitPlane strong) {
  constexpr bool kNarrow = (kAperture == 3 || kAperture == 5) && !kL2;
  FrontEnd<std::conditional_t<kNarrow, std::int16_t, std::int32_t>, kAperture, kL2> front_end(images, frame, limits);
  for (std::size_t top = rows.begin; top < rows.end; top += kPieceRows) {
    for (std::size_t left = 0; left < images.input().size.cols; left += front_end.kPieceCols) {
      front_end.run_piece(top, std::min(top + kPieceRows, rows.end), left, candidates, strong);
    }
  }
}

void front_end_band(const Operands& images, std::size_t frame, int aperture, Thresholds limits, Band rows,
                    BitPlane candidates, BitPlane strong) {
  const auto run = [&]<int kAperture>() {
    (limits.l2 ? run_front_end<kAperture, true> : run_front_end<kAperture, false>)(images, frame, limits, rows,
                                                                                   candidates, strong);
  };
  switch (aperture) {
    case 3:
      run.operator()<3>();
      break;
    case 5:
      run.operator()<5>();
      break;
    case 7:
      run.operator()<7>();
      break;
    default:
      run.operator()<0>();
      break;
  }
}

}  // namespace
}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace amasia::openmp {

HWY_EXPORT(front_end_band);

void find_candidates(const Operands& images, std::size_t frame, int aperture, Thresholds limits, Band rows,
                     BitPlane candidates, BitPlane strong) {
  HWY_DYNAMIC_DISPATCH(front_end_band)(images, frame, aperture, limits, rows, candidates, strong);
}

}  // namespace amasia::openmp
#endif
