// A weight is the same in both directions, so each is computed once. A thread walks down a strip of its band. For the
// row in hand and each row below it, one sweep computes the weights and adds them to the upper pixels' sums, and a
// second adds them to the lower pixels'. Bound by the arithmetic of the exponentials.

#include <algorithm>
#include <tuple>

#include "core/kernels/bilateral_math.hpp"
#include "core/planning/bilateral_paths.hpp"
#include "core/planning/tiny_images.hpp"
#include "openmp/runtime/backend.hpp"
#include "openmp/runtime/pixels.hpp"
#include "openmp/runtime/thread_rooms.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "openmp/bilateral/tuned.cpp"
#include <hwy/foreach_target.h>

#include "openmp/runtime/powers-inl.hpp"
#include "openmp/runtime/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {
namespace {

using Lanes = hn::Vec<Floats>;
constexpr std::size_t kStep = kLanes<Floats>;
/// A strip's columns, with the radius on either side. Those at the sides lend their weights, and are not stored.
constexpr std::size_t kWidth = 320;
constexpr std::size_t kMargin = 16;
/// Vectors side by side, whose chains of instructions overlap.
constexpr std::size_t kAtOnce = 2;

/// That saves an instruction, but only bytes leave a float enough digits for it.
template <class T>
constexpr bool kSumsLevels = sizeof(T) == 1;

/// `kWidth` floats that can be read a radius beyond either end.
struct alignas(kCacheLine) Line {
  float padded[kWidth + 2 * kMargin];

  float* data() { return padded + kMargin; }
};

struct Row {
  Line levels;
  alignas(kCacheLine) float weights[kWidth];
  alignas(kCacheLine) float pulls[kWidth];  ///< the weighted differences from the centre, or the weighted levels
};

class Smoother {
 public:
  /// It is the same on every vector target.
  static std::size_t room_bytes(int radius) {
    const auto reach = static_cast<std::size_t>(radius);
    return (reach + 1) * sizeof(Row) + (2 * reach + 1) * sizeof(Line);
  }

  Smoother(int radius, Falloff falloff, void* room)
      : radius_(radius),
        reach_(static_cast<std::size_t>(radius)),
        falloff_(falloff),
        rows_(static_cast<Row*>(room)),
        weights_(reinterpret_cast<Line*>(rows_ + reach_ + 1)) {
    std::fill_n(weights_, 2 * reach_ + 1, Line{});
  }

  [[nodiscard]] std::size_t most_cols() const { return kWidth - 2 * reach_; }

  template <class T>
  void filter(ImageView<const T> in, ImageView<T> out, Band band, std::size_t left, std::size_t cols) {
    width_ = round_up(cols + 2 * reach_, kAtOnce * kStep);
    // The walk starts a radius above the band, and counts its rows from there.
    for (std::size_t i = 0; i < band.end - band.begin + 2 * reach_ && !is_interrupted(); ++i) {
      const std::size_t y = nearest(band.begin + i, -radius_, in.size.rows);
      for (std::size_t x = 0; x < cols; x += kCacheLine / sizeof(T)) prefetch(in.row(y) + in.stride + left + x);
      fetch(in.row(y), in.size.cols, left, row_at(i));
      if (i < reach_) continue;
      const std::size_t upper = i - reach_;
      weigh_rows<kSumsLevels<T>>(upper);
      if (upper < reach_) continue;
      const std::size_t done = band.begin + upper - reach_;
      store(row_at(upper), in.row(done) + left, out.row(done) + left, cols);
    }
  }

 private:
  Row& row_at(std::size_t index) { return rows_[index % (reach_ + 1)]; }

  template <class T>
  void fetch(const T* pixels, std::size_t frame_cols, std::size_t left, Row& row) const {
    const float scale = falloff_.scale;
    const std::size_t before = std::min(left, 2 * reach_);
    const std::size_t inside = std::min(frame_cols - left, width_) + before;
    float* first = row.levels.data() + reach_ - before;
    const T* from = pixels + left - before;
    for (std::size_t x = 0; x < inside; ++x) first[x] = scaled_level(from[x], scale);
    std::fill(row.levels.data() - reach_, first, first[0]);
    std::fill(first + inside, row.levels.data() + width_ + reach_, first[inside - 1]);
    std::fill_n(row.weights, width_, 1.0F);
    for (std::size_t x = 0; x < width_; ++x) row.pulls[x] = kSumsLevels<T> ? row.levels.data()[x] : 0;
  }

  /// Adds `weight(dx, x, difference)` to each pixel of `own`, for its neighbours in `other` from `first` to `last`.
  template <bool kOfLevels, class Weight>
  HWY_INLINE void sweep(Row& own, Row& other, int first, int last, const Weight& weight) const {
    const Floats d;
    for (std::size_t x = 0; x < width_; x += kAtOnce * kStep) {
      Lanes centres[kAtOnce];
      Lanes weights[kAtOnce];
      Lanes pulls[kAtOnce];
      for (std::size_t i = 0; i < kAtOnce; ++i) {
        centres[i] = hn::Load(d, own.levels.data() + x + i * kStep);
        weights[i] = hn::Load(d, own.weights + x + i * kStep);
        pulls[i] = hn::Load(d, own.pulls + x + i * kStep);
      }
      for (int dx = first; dx <= last; ++dx) {
        for (std::size_t i = 0; i < kAtOnce; ++i) {
          const Lanes level = hn::LoadU(d, other.levels.data() + x + i * kStep + dx);
          const Lanes difference = level - centres[i];
          const Lanes own_weight = weight(dx, x + i * kStep, difference);
          weights[i] += own_weight;
          pulls[i] = hn::MulAdd(own_weight, kOfLevels ? level : difference, pulls[i]);
        }
      }
      for (std::size_t i = 0; i < kAtOnce; ++i) {
        hn::Store(weights[i], d, own.weights + x + i * kStep);
        hn::Store(pulls[i], d, own.pulls + x + i * kStep);
      }
    }
  }

  template <bool kOfLevels>
  HWY_NOINLINE void weigh(Row& upper, Row& lower, int dy) {
    const Floats d;
    const int last = disc_reach(radius_, dy);
    const int first = dy == 0 ? 1 : -last;
    float spatial[kLargestBilateralRadius + 1];
    for (int dx = 0; dx <= last; ++dx) spatial[dx] = falloff_.spatial * static_cast<float>(dy * dy + dx * dx);
    Line* kept = weights_ + radius_;
    sweep<kOfLevels>(upper, lower, first, last, [&](int dx, std::size_t x, Lanes difference) AMASIA_INLINED {
      const Lanes weight = power_of_two(hn::NegMulAdd(difference, difference, hn::Set(d, spatial[std::abs(dx)])));
      hn::Store(weight, d, kept[dx].data() + x);
      return weight;
    });
    sweep<kOfLevels>(lower, upper, -last, -first, [&](int dx, std::size_t x, Lanes) AMASIA_INLINED {
      return hn::LoadU(d, kept[-dx].data() + x + dx);
    });
  }

  /// Pairs a row with itself and with those below it, as far as that serves the band.
  template <bool kOfLevels>
  void weigh_rows(std::size_t upper) {
    [[maybe_unused]] const WithoutSubnormals quickly;
    for (std::size_t dy = reach_ - std::min(upper, reach_); dy <= reach_; ++dy)
      weigh<kOfLevels>(row_at(upper), row_at(upper + dy), static_cast<int>(dy));
  }

  template <class T>
  void store(const Row& row, const T* own, T* __restrict pixels, std::size_t cols) const {
    for (std::size_t x = 0; x < cols; ++x) {
      const std::size_t at = reach_ + x;
      const float pull = row.pulls[at] / row.weights[at] * falloff_.unscale;
      const float mean = kSumsLevels<T> ? pull : static_cast<float>(own[x]) + pull;
      pixels[x] = static_cast<T>(std::is_integral_v<T> ? mean + 0.5F : mean);
    }
  }

  int radius_;
  std::size_t reach_;
  Falloff falloff_;
  std::size_t width_ = 0;
  Row* rows_;
  Line* weights_;
};

template <class T>
void smooth_band(BatchView<const T> input, BatchView<T> output, Band band, int radius, Falloff falloff, void* room) {
  Smoother smoother(radius, falloff, room);
  const Size size = input.size.frame;
  for_each_frame(band, size.rows, [&](std::size_t frame, Band rows) HWY_ATTR {
    for (std::size_t left = 0; left < size.cols; left += smoother.most_cols())
      smoother.filter(input.frame(frame), output.frame(frame), rows, left,
                      std::min(smoother.most_cols(), size.cols - left));
  });
}

// Highway cannot export a template.
auto smoothers() { return std::tuple(AMASIA_FOR_ALL_LEVELS(&smooth_band)); }

}  // namespace
}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace amasia::openmp {
namespace {

HWY_EXPORT(smoothers);

template <class T>
Pipeline plan_bilateral(Runtime& runtime, const Bilateral<T>& bilateral, BatchSize size, Workspace& workspace) {
  if (is_too_wide_to_scale(bilateral)) return plain_pipeline(runtime, bilateral, size, workspace);
  const std::size_t rows = size.frames * size.frame.rows;
  const ThreadRooms rooms(workspace, runtime.team(), rows, HWY_NAMESPACE::Smoother::room_bytes(bilateral.radius));
  const auto smooth = std::get<decltype(&HWY_NAMESPACE::smooth_band<T>)>(HWY_DYNAMIC_DISPATCH(smoothers)());
  return {{"bilateral", [=, team = runtime.team(), falloff = falloff_of(bilateral)](const Operands& images) {
             team.share(rows, [&](Band band) {
               smooth(batch_of<const T>(images.input()), batch_of<T>(images.output()), band, bilateral.radius, falloff,
                      rooms.of(band));
             });
           }}};
}

}  // namespace

Implementations tuned_bilateral() { return vectorized(implement(AMASIA_FOR_ALL_LEVELS(plan_bilateral))); }

}  // namespace amasia::openmp
#endif
