// A thread owns a frame through all the iterations, and updates it in place, so that a frame that fits the cache stays
// there. Where frames are too few, it owns a band of rows of each, and the threads exchange border rows and sums at one
// barrier for each iteration. The update is written as fluxes: what a pixel takes from its northern and western
// neighbours, c (neighbour - pixel), those neighbours lose. One pass finds a row's fluxes from the old values, and
// with them finishes the row above.

#include <algorithm>
#include <cmath>

#include "amasia/srad.hpp"
#include "core/kernels/srad_math.hpp"
#include "core/operations/srad.hpp"
#include "openmp/runtime/backend.hpp"
#include "openmp/srad/bad_frames.hpp"
#include "openmp/srad/rows.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "openmp/srad/tuned.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>

#include "openmp/runtime/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {
namespace {

using Vector = hn::Vec<Floats>;
constexpr Floats kD;
constexpr std::size_t kStep = kLanes<Floats>;

/// coefficient_at() and the two fluxes, for a vector of pixels.
struct Fluxes {
  Vector north;
  Vector west;
};

HWY_INLINE Fluxes fluxes(Vector centre, Vector north, Vector south, Vector west, Vector east,
                         const Diffusion& diffusion) {
  const Vector dn = hn::Sub(north, centre);
  const Vector ds = hn::Sub(south, centre);
  const Vector dw = hn::Sub(west, centre);
  const Vector de = hn::Sub(east, centre);
  const Vector gradient = hn::MulAdd(dn, dn, hn::MulAdd(ds, ds, hn::MulAdd(dw, dw, hn::Mul(de, de))));
  const Vector laplacian = hn::Add(hn::Add(dn, ds), hn::Add(dw, de));
  const Vector around = hn::MulAdd(hn::Set(kD, 4), centre, laplacian);
  const Vector around_squared = hn::Mul(around, around);
  const Vector edge = hn::NegMulAdd(hn::Mul(hn::Set(kD, 0.125F), laplacian), laplacian, gradient);
  const Vector denominator = hn::MulAdd(hn::Set(kD, diffusion.edge_weight), edge,
                                        hn::Mul(hn::Set(kD, diffusion.speckle_weight), around_squared));
  const Vector c = hn::Min(hn::Div(around_squared, denominator), hn::Set(kD, 1));
  return {hn::Mul(c, dn), hn::Mul(c, dw)};
}

/// Three rows of old values.
struct Stencil {
  const float* north;
  const float* centre;
  const float* south;
  std::size_t cols;
  const float* upcoming = south;  ///< to prefetch

  [[nodiscard]] HWY_INLINE Fluxes inside(std::size_t x, const Diffusion& diffusion) const {
    return fluxes(hn::LoadU(kD, centre + x), hn::LoadU(kD, north + x), hn::LoadU(kD, south + x),
                  hn::LoadU(kD, centre + x - 1), hn::LoadU(kD, centre + x + 1), diffusion);
  }

  /// For a row's first and last vectors. Lanes past the last column carry no flux.
  [[nodiscard]] HWY_INLINE Fluxes at_border(std::size_t x, const Diffusion& diffusion) const {
    const std::size_t count = std::min(kStep, cols - x);
    const std::size_t with_east = std::min(kStep, cols - x - 1);
    const Vector here = load_first(kD, centre + x, count);
    const auto lane_before = hn::Max(hn::Iota(Ints(), -1), hn::Zero(Ints()));
    const Vector west =
        x > 0 ? load_first(kD, centre + x - 1, count) : hn::TableLookupLanes(here, hn::IndicesFromVec(kD, lane_before));
    const Vector east = hn::IfThenElse(hn::FirstN(kD, with_east), load_first(kD, centre + x + 1, with_east), here);
    const Fluxes all =
        fluxes(here, load_first(kD, north + x, count), load_first(kD, south + x, count), west, east, diffusion);
    const auto inside = hn::FirstN(kD, count);
    return {hn::IfThenElseZero(inside, all.north), hn::IfThenElseZero(inside, all.west)};
  }
};

/// Replaces the stored fluxes with those of the stencil's centre row. If kFinish, also updates `above`, which is the
/// stencil's northern row and the one whose fluxes were stored.
template <bool kFinish>
void advance(Stencil rows, float* above, FluxRows stored, const Diffusion diffusion) {
  const auto exchange = [&](std::size_t x, const Fluxes& below) AMASIA_INLINED {
    const Vector gained = hn::Add(hn::Load(kD, stored.north + x), hn::Load(kD, stored.west + x));
    const Vector lost = hn::Add(below.north, hn::LoadU(kD, stored.west + x + 1));
    hn::Store(below.north, kD, stored.north + x);
    hn::Store(below.west, kD, stored.west + x);
    return hn::Sub(gained, lost);
  };
  const Vector step = hn::Set(kD, diffusion.step);
  const auto advance_border = [&](std::size_t x) AMASIA_INLINED {
    const Vector change = exchange(x, rows.at_border(x, diffusion));
    const std::size_t count = std::min(kStep, rows.cols - x);
    if (kFinish) store_first(hn::MulAdd(step, change, load_first(kD, above + x, count)), kD, above + x, count);
  };

  advance_border(0);
  std::size_t x = kStep;
  for (; x + kStep < rows.cols; x += kStep) {
    prefetch(rows.upcoming + x);
    const Vector change = exchange(x, rows.inside(x, diffusion));
    if (kFinish) hn::StoreU(hn::MulAdd(step, change, hn::LoadU(kD, above + x)), kD, above + x);
  }
  if (x < rows.cols) advance_border(x);
}

/// Sums in float lanes, which are emptied into doubles before they lose precision.
class RegionSums {
 public:
  RegionSums(const Region& region, float pivot) : region_(region), pivot_(pivot) {}

  void add_row(std::size_t y, const float* row) {
    if (y < region_.first_row || y > region_.last_row) return;
    for (std::size_t x = region_.first_col; x <= region_.last_col; x += kLongestRun) {
      add_run(row + x, std::min(kLongestRun, region_.last_col + 1 - x));
    }
  }

  Moments<double> total() {
    total_ = total_ + Moments<double>{hn::GetLane(hn::SumOfLanes(kD, sum_)), hn::GetLane(hn::SumOfLanes(kD, squares_))};
    sum_ = squares_ = hn::Zero(kD);
    pending_ = 0;
    return total_;
  }

 private:
  static constexpr std::size_t kLongestRun = 8192;

  void add_run(const float* from, std::size_t count) {
    const Vector pivot = hn::Set(kD, pivot_);
    // Separate sums hide the latency of the additions.
    constexpr std::size_t kChains = 4;
    std::array<Vector, kChains> sums = {sum_, hn::Zero(kD), hn::Zero(kD), hn::Zero(kD)};
    std::array<Vector, kChains> squares = {squares_, hn::Zero(kD), hn::Zero(kD), hn::Zero(kD)};
    const auto add = [&](std::size_t chain, Vector offset) AMASIA_INLINED {
      sums[chain] = hn::Add(sums[chain], offset);
      squares[chain] = hn::MulAdd(offset, offset, squares[chain]);
    };
    std::size_t x = 0;
    for (; x + kChains * kStep <= count; x += kChains * kStep) {
      for (std::size_t i = 0; i < kChains; ++i) add(i, hn::Sub(hn::LoadU(kD, from + x + i * kStep), pivot));
    }
    for (; x < count; x += kStep) {
      const std::size_t lanes = std::min(kStep, count - x);
      add(0, hn::IfThenElseZero(hn::FirstN(kD, lanes), hn::Sub(load_first(kD, from + x, lanes), pivot)));
    }
    sum_ = hn::Add(hn::Add(sums[0], sums[1]), hn::Add(sums[2], sums[3]));
    squares_ = hn::Add(hn::Add(squares[0], squares[1]), hn::Add(squares[2], squares[3]));
    pending_ += count;
    if (pending_ >= kLongestRun) total();
  }

  Vector sum_ = hn::Zero(kD);
  Vector squares_ = hn::Zero(kD);
  Region region_;
  Moments<double> total_;
  std::size_t pending_ = 0;
  float pivot_;
};

/// Calls `finish(y)` for each of a band's rows, and then adds that row. A thread with a whole frame adds it up in as
/// many `parts` as the threads that could have shared it, so the frame has the same bits in any batch.
template <class Finish>
HWY_INLINE Moments<double> sum_rows(ImageView<float> j, Band band, std::size_t parts, const Region& region, float pivot,
                                    const Finish& finish) {
  Moments<double> all;
  for (std::size_t part = 0, y = band.begin; part < parts; ++part) {
    RegionSums sums(region, pivot);
    for (const std::size_t end = part + 1 == parts ? band.end : Band::part_of(band.end, part, parts).end; y < end;
         ++y) {
      finish(y);
      sums.add_row(y, j.row(y));
    }
    all = all + sums.total();
  }
  return all;
}

/// One iteration over a band. Returns the sums of its new values.
Moments<double> diffuse(ImageView<float> j, Band band, std::size_t parts, const Region& region,
                        const Diffusion& diffusion, const SradRows& spare, int generation) {
  const auto old_row = [&](std::size_t y) -> const float* {
    y = std::min(y, j.size.rows - 1);
    if (y < band.end) return j.row(y);
    return spare.first_row(generation, band.index + 1, y - band.end);
  };
  const FluxRows stored = spare.fluxes(band.index);
  const std::size_t cols = j.size.cols;
  const float* before = band.begin == 0 ? j.row(0) : spare.last_row(generation, band.index - 1);
  advance<false>({before, j.row(band.begin), old_row(band.begin + 1), cols}, nullptr, stored, diffusion);

  return sum_rows(j, band, parts, region, diffusion.mean, [&](std::size_t y) AMASIA_INLINED {
    // Below the last row, the stencil repeats that row: no flux comes from the north, and the rest is never used.
    advance<true>({j.row(y), old_row(y + 1), old_row(y + 2), cols, j.row(std::min(y + 3, band.end - 1))}, j.row(y),
                  stored, diffusion);
  });
}

float mean_of_first_row(ImageView<float> j, const Region& region) {
  const float first = j(region.first_row, region.first_col);
  RegionSums sums(region, first);
  sums.add_row(region.first_row, j.row(region.first_row));
  return static_cast<float>(first + sums.total().sum / static_cast<double>(size_of(region).cols));
}

void iterate_band(ImageView<float> j, Band band, std::size_t parts, const Srad& srad, const SradRows& spare,
                  Lockstep& lockstep) {
  const Region region = region_of(srad, j.size);
  float pivot = mean_of_first_row(j, region);
  Moments<double> sums = sum_rows(j, band, parts, region, pivot, [](std::size_t) {});
  for (int iteration = 0; iteration < srad.iterations; ++iteration) {
    if (band.count > 1) spare.publish(iteration, j, band, sums);
    if (!lockstep.wait()) return;
    if (band.count > 1) sums = spare.total(iteration, band.count);
    const Diffusion diffusion =
        diffusion_from(sums, static_cast<double>(size_of(region).pixels()), pivot, static_cast<float>(srad.lambda));
    sums = diffuse(j, band, parts, region, diffusion, spare, iteration);
    pivot = diffusion.mean;
  }
}

/// Returns whether is_srad_level() holds for every pixel.
HWY_FLATTEN bool extract_band(ImageView<const float> input, ImageView<float> j, Band band) {
  auto all_in_range = hn::FirstN(kD, kStep);
  const Run run(band, j.size.cols, is_packed(input) && is_packed(j));
  for (std::size_t y = band.begin; y < band.end; y += run.rows) {
    transform(kD, input.row(y), j.row(y), run.pixels, [&](Vector level) AMASIA_INLINED {
      const auto in_range =
          hn::And(hn::Ge(level, hn::Set(kD, kLeastSradLevel)), hn::Le(level, hn::Set(kD, kLargestSradLevel)));
      all_in_range = hn::And(all_in_range, in_range);
      const Vector exponent = hn::Mul(hn::IfThenElseZero(in_range, level), hn::Set(kD, 1.0F / 255));
      return hn::Mul(hn::Exp(kD, exponent), hn::Set(kD, kSradScale));
    });
  }
  return hn::AllTrue(kD, all_in_range);
}

HWY_FLATTEN void compress_band(ImageView<float> j, Band band, bool is_bad) {
  const Vector gain = hn::Set(kD, is_bad ? NAN : 255);
  const Run run(band, j.size.cols, is_packed(j));
  for (std::size_t y = band.begin; y < band.end; y += run.rows) {
    // Sums that overflowed have left NaN, of which Log() would make a number.
    transform(kD, j.row(y), j.row(y), run.pixels, [&](Vector value) AMASIA_INLINED {
      const Vector unscaled = hn::Mul(value, hn::Set(kD, 1 / kSradScale));
      return hn::IfThenElse(hn::IsNaN(value), value, hn::Mul(hn::Log(kD, unscaled), gain));
    });
  }
}

}  // namespace
}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace amasia::openmp {
namespace {

HWY_EXPORT(extract_band);
HWY_EXPORT(iterate_band);
HWY_EXPORT(compress_band);

Pipeline plan_srad(Runtime& runtime, const Srad& srad, BatchSize size, Workspace& workspace) {
  const Team team = runtime.team();
  const std::size_t rows = size.frame.rows;
  const std::size_t fewest_rows = SradRows::fewest_rows(size.frame);
  const SradRows spare(workspace, team, size);
  const BadFrames bad(workspace, size.frames);

  const auto extract = [=](const Operands& images) {
    bad.clear();
    team.share_rows(size.frames, rows, [&](std::size_t frame, Band band) {
      const auto input = batch_of<const float>(images.input()).frame(frame);
      if (!HWY_DYNAMIC_DISPATCH(extract_band)(input, batch_of<float>(images.output()).frame(frame), band))
        bad.mark(frame);
    });
  };
  const auto iterate = [=, whole = team.whole_frames(size)](const Operands& images) {
    const auto iterate_frame = [&](std::size_t frame, Band band, std::size_t parts, Lockstep& lockstep) {
      if (bad.has(frame)) return;
      HWY_DYNAMIC_DISPATCH(iterate_band)(batch_of<float>(images.output()).frame(frame), band, parts, srad, spare,
                                         lockstep);
    };
    const auto take_whole_frame = [&](std::size_t frame, std::size_t thread) {
      Lockstep alone;
      iterate_frame(frame, {0, rows, thread, 1}, team.bands_in(rows, fewest_rows), alone);
    };
    const auto split_frames = [&](Band band, Lockstep& lockstep) {
      for (std::size_t frame = whole; frame < size.frames; ++frame) {
        iterate_frame(frame, band, 1, lockstep);
        // A neighbour may still be reading what this thread published.
        if (!lockstep.wait()) return;
      }
    };
    if (whole > 0) team.share_frames(whole, take_whole_frame);
    if (whole < size.frames) team.share_in_step(rows, split_frames, fewest_rows);
  };
  const auto compress = [=](const Operands& images) {
    team.share_rows(size.frames, rows, [&](std::size_t frame, Band band) {
      HWY_DYNAMIC_DISPATCH(compress_band)(batch_of<float>(images.output()).frame(frame), band, bad.has(frame));
    });
  };
  return {{"extract", extract}, {"iterate", iterate}, {"compress", compress}};
}

}  // namespace

Implementations tuned_srad() { return vectorized(implement(plan_srad)); }

}  // namespace amasia::openmp
#endif
