// A thread owns a band of output rows, and makes four at a time. Four rows keep four sums in flight however narrow the
// image is, and share most of their input. They are blurred downwards first, at the kept rows only, and then across.
// The passes take turns on pieces that stay in the first-level cache. All that depends on the sample type is in an
// Arithmetic. Bound by that arithmetic for bytes, and by loads from the caches and from memory for floats.

#include <algorithm>
#include <bit>
#include <tuple>

#include "amasia/downsample.hpp"
#include "core/planning/blur.hpp"
#include "core/planning/tiny_images.hpp"
#include "openmp/runtime/backend.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "openmp/downsample/tuned.cpp"
#include <hwy/foreach_target.h>

#include "openmp/downsample/across-inl.hpp"
#include "openmp/downsample/bytes-inl.hpp"
#include "openmp/downsample/down-inl.hpp"
#include "openmp/downsample/floats-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {
namespace {

template <class Arithmetic, class T = typename Arithmetic::Sample>
void downsample_band(BatchView<const T> input, BatchView<T> output, const Blur& blur, Band band, bool stream) {
  const RowCounts counts(blur);
  Piece<typename Arithmetic::Sum> piece;
  InputRows<T> input_rows(counts, input.frame(0));
  DownPass<Arithmetic> down(blur, input.frame(0));
  AcrossPass<Arithmetic> across(blur, output.frame(0), stream);

  // A wide band is taken in strips, so that the second-level cache holds the input rows until their last use. These
  // widths count the output's columns.
  constexpr std::size_t kStripSamples = 320 * 1024 / sizeof(T);
  const std::size_t factor = counts.factor;
  const std::size_t piece_cols = std::bit_floor(decltype(piece)::kMostCols / factor);
  const std::size_t strip_cols = round_up(kStripSamples / (counts.all + counts.fresh) / factor, piece_cols);

  for_each_frame(band, output.size.frame.rows, [&](std::size_t frame, Band rows) HWY_ATTR {
    const auto in = input.frame(frame);
    const auto out = output.frame(frame);
    for (std::size_t left = 0; left < out.size.cols; left += strip_cols) {
      const std::size_t right = std::min(left + strip_cols, out.size.cols);
      const std::size_t cols_read = std::min(right * factor + counts.radius, in.size.cols) - left * factor;
      for (std::size_t y = rows.begin; y < rows.end && !is_interrupted(); y += kKeptRows) {
        input_rows.move_to(in, y * factor, left * factor, cols_read);
        down.start(left * factor);
        for (std::size_t x = left; x < right; x += piece_cols) {
          const Size size{std::min(kKeptRows, rows.end - y), std::min(piece_cols, right - x)};
          down.fill(piece, input_rows, x * factor, (x + size.cols - 1) * factor);
          across.write(piece, input_rows, {&out(y, x), size, out.stride});
        }
      }
    }
  });
  hwy::FlushStream();
}

// Highway cannot export a template.
auto downsamplers() {
  return std::tuple(&downsample_band<ByteArithmetic>, &downsample_band<FloatArithmetic<std::uint16_t>>,
                    &downsample_band<FloatArithmetic<float>>);
}

}  // namespace
}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace amasia::openmp {
namespace {

HWY_EXPORT(downsamplers);

template <class T>
Pipeline plan_downsample(Runtime& runtime, const Downsample<T>& downsample, BatchSize size, Workspace& workspace) {
  constexpr bool kIsInFloats = !Blurring<T>::kHasWholeWeights;
  if (kIsInFloats && is_tiny(size, kTinyForThread * runtime.team().size()))
    return plain_pipeline(runtime, downsample, size, workspace);
  const std::size_t output_bytes = size.frames * downsampled(size.frame, downsample.factor).pixels() * sizeof(T);
  const bool stream = kIsInFloats && runtime.should_stream(output_bytes);
  const auto kernel = std::get<void (*)(BatchView<const T>, BatchView<T>, const Blur&, Band, bool)>(
      HWY_DYNAMIC_DISPATCH(downsamplers)());
  return {{"downsample", [=, team = runtime.team(), blur = blur_of(downsample)](const Operands& images) {
             const auto input = batch_of<const T>(images.input());
             const auto output = batch_of<T>(images.output());
             team.share(output.size.frames * output.size.frame.rows,
                        [&](Band band) { kernel(input, output, blur, band, stream); });
           }}};
}

}  // namespace

Implementations tuned_downsample() { return vectorized(implement(AMASIA_FOR_ALL_LEVELS(plan_downsample))); }

}  // namespace amasia::openmp
#endif
