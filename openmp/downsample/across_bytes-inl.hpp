// Downsampling's pass along the rows of an 8-bit image. A word holds the sums of two columns, so that one product takes
// two taps. At an odd factor, every other output's taps begin in the middle of a word. Those outputs get vectors of
// their own, and weights that are moved by one place.

#if defined(AMASIA_ACROSS_BYTES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef AMASIA_ACROSS_BYTES_INL
#undef AMASIA_ACROSS_BYTES_INL
#else
#define AMASIA_ACROSS_BYTES_INL
#endif

#include <array>

#include "openmp/downsample/phases-inl.hpp"
#include "openmp/runtime/pairs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {

template <>
class AcrossPass<std::uint8_t> {
 public:
  using Input = Piece<std::uint8_t>;

  explicit AcrossPass(const Blur& blur)
      : factor_(static_cast<std::size_t>(blur.factor)),
        radius_(static_cast<std::size_t>(blur.radius())),
        alternates_(factor_ % 2 == 1),
        phase_count_(alternates_ ? factor_ : factor_ / 2),
        phases_(phase_count_, radius_, words_for(most_outputs())) {
    const auto weights_from = [&](std::size_t tap) {
      const int offset = static_cast<int>(tap) - blur.radius();
      return whole_weight(blur, offset, 257) + (whole_weight(blur, offset + 1, 257) << 16);
    };
    for (std::size_t pair = 0; pair <= radius_; ++pair) {
      weights_[0][pair] = weights_from(2 * pair);
      weights_[1][pair] = weights_from(2 * pair - factor_ % 2);
      starts_[0][pair] = phases_.place_of(pair);
      starts_[1][pair] = alternates_ ? phases_.place_of(pair + factor_ / 2) : starts_[0][pair] + kLanes<Shorts>;
    }
  }

  /// In a row of a piece.
  [[nodiscard]] std::size_t most_outputs() const { return Input::kMostCols / factor_ / kGroup * kGroup; }

  void write(const Input& piece, ImageView<std::uint8_t> out) {
    if (phase_count_ <= kMostPhases) {
      const std::size_t cols = out.size.cols;
      if (cols % kGroup <= kMostLoneColumns) out.size.cols -= cols % kGroup;
      convolve_phases(phases_.of(piece, out.size.rows, words_for(out.size.cols)), out);
      for (std::size_t x = out.size.cols; x < cols; ++x) write_column(piece, out, x);
    } else {
      take_dot_products(piece, out);
    }
  }

 private:
  using Vector = hn::Vec<Ints>;
  using GroupSums = std::array<std::array<Vector, 2>, kChains>;
  static constexpr Ints kD{};
  static constexpr std::size_t kStep = kLanes<Ints>;
  static constexpr std::size_t kGroup = 2 * kStep;
  /// At the end of a row, this many are quicker one by one than as a group.
  static constexpr std::size_t kMostLoneColumns = 2;
  static constexpr std::size_t kMostPairs = round_up<std::size_t>(kLargestRadius + 1, kCacheLine / 4);
  /// Both passes together multiply by 65536. This rounds, and gives back the 128 that the levels lost.
  static constexpr int kBias = 128 * 65536 + 32768;

  [[nodiscard]] std::size_t words_for(std::size_t outputs) const {
    return (alternates_ ? outputs / 2 : outputs) + radius_ / phase_count_ + 1;
  }

  HWY_INLINE static Vector load(const std::int16_t* from) { return hn::BitCast(kD, hn::LoadU(Shorts(), from)); }

  /// Two vectors of each row at a time.
  HWY_FLATTEN void convolve_phases(const std::int16_t* phases, const ImageView<std::uint8_t> out) const {
    for (std::size_t x = 0; x < out.size.cols; x += kGroup, phases += alternates_ ? kGroup : 2 * kGroup) {
      GroupSums sums;
      for (auto& row : sums) row = {hn::Set(kD, kBias), hn::Set(kD, kBias)};
      for (std::size_t pair = 0; pair <= radius_; ++pair) {
        for (std::size_t i = 0; i < 2; ++i) {
          const Vector weights = hn::Set(kD, weights_[i][pair]);
          for (std::size_t row = 0; row < kChains; ++row)
            sums[row][i] =
                weigh_short_pairs(weights, load(phases + row * Input::kPitch + starts_[i][pair]), sums[row][i]);
        }
      }
      store_group(sums, out, x);
    }
  }

  HWY_INLINE void store_group(GroupSums sums, const ImageView<std::uint8_t> out, std::size_t x) const {
    for (auto& row : sums) {
      if (alternates_)
        row = in_order(kD, hn::InterleaveLower(kD, row[0], row[1]), hn::InterleaveUpper(kD, row[0], row[1]));
      row = {hn::ShiftRight<16>(row[0]), hn::ShiftRight<16>(row[1])};
    }
    for (std::size_t row = 0; row < kChains; row += 2) {
      const hn::Half<Bytes> half;
      const auto levels = pack_bytes(sums[row][0], sums[row][1], sums[row + 1][0], sums[row + 1][1]);
      if (row < out.size.rows) store_up_to(hn::LowerHalf(half, levels), half, &out(row, x), out.size.cols - x);
      if (row + 1 < out.size.rows) store_up_to(hn::UpperHalf(half, levels), half, &out(row + 1, x), out.size.cols - x);
    }
  }

  HWY_INLINE std::array<Vector, kChains> products(const std::int16_t* from, std::size_t apart) const {
    std::array<Vector, kChains> sums;
    for (auto& sum : sums) sum = hn::Zero(kD);
    for (std::size_t pair = 0; pair <= radius_; pair += kStep) {
      const Vector weights = hn::Load(kD, &weights_[0][pair]);
      for (std::size_t i = 0; i < kChains; ++i)
        sums[i] = weigh_short_pairs(weights, load(from + i * apart + 2 * pair), sums[i]);
    }
    return sums;
  }

  HWY_INLINE void write_column(const Input& piece, const ImageView<std::uint8_t> out, std::size_t x) const {
    const auto sums = products(piece.row(0) - radius_ + x * factor_, Input::kPitch);
    Vector all = add_pairs(add_pairs(sums[0], sums[1]), add_pairs(sums[2], sums[3]));
    for (std::size_t lanes = kStep; lanes > kChains; lanes /= 2) all = add_pairs(all, all);
    std::array<std::int32_t, kStep> totals;
    hn::StoreU(all, kD, totals.data());
    for (std::size_t row = 0; row < out.size.rows; ++row)
      out(row, x) = static_cast<std::uint8_t>((totals[row] + kBias) >> 16);
  }

  HWY_FLATTEN void take_dot_products(const Input& piece, const ImageView<std::uint8_t> out) const {
    for (std::size_t row = 0; row < out.size.rows; ++row) {
      const auto of_output = [&](std::size_t x)
                                 AMASIA_INLINED { return products(piece.row(row) - radius_ + x * factor_, factor_); };
      for (std::size_t x = 0; x < out.size.cols; x += kStep) {
        const Vector sums = hn::Add(dot_products<kStep>(x, out.size.cols, of_output), hn::Set(kD, kBias));
        store_up_to(hn::U8FromU32(hn::BitCast(UInts(), hn::ShiftRight<16>(sums))), hn::Rebind<std::uint8_t, Ints>(),
                    &out(row, x), out.size.cols - x);
      }
    }
  }

  std::size_t factor_;
  std::size_t radius_;
  bool alternates_;
  std::size_t phase_count_;
  // Both are for each pair of taps, in the first vector of a group and in the second.
  std::array<std::array<std::size_t, kMostPairs>, 2> starts_{};
  alignas(64) std::array<std::array<std::int32_t, kMostPairs>, 2> weights_{};
  Phases phases_;
};

}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
