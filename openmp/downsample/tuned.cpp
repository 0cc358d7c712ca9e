// A thread owns a band of output rows, and makes four at a time. Four rows keep four sums in flight however narrow the
// image is, and share most of their input. They are blurred downwards first, at the kept rows only, and then across.
// The passes take turns on pieces that stay in the first-level cache, except that a Sweep joins them for floats at
// small factors. Bound by loads from the caches and from memory.

#include "amasia/downsample.hpp"
#include "core/kernels/blur.hpp"
#include "core/kernels/tiny_images.hpp"
#include "openmp/runtime/backend.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "openmp/downsample/tuned.cpp"
#include <hwy/foreach_target.h>

#include "openmp/downsample/across_bytes-inl.hpp"
#include "openmp/downsample/across_floats-inl.hpp"
#include "openmp/downsample/down-inl.hpp"
#include "openmp/downsample/sweep-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {
namespace {

template <class T>
class Downsampler {
 public:
  Downsampler(const Blur& blur, ImageView<const T> layout)
      : across_(blur),
        down_(blur, layout),
        factor_(static_cast<std::size_t>(blur.factor)),
        piece_cols_(across_.most_outputs()),
        strip_cols_(round_up(RowCounts(blur).strip_cols<T>() / factor_, piece_cols_)) {}

  void make_rows(ImageView<const T> input, ImageView<T> output, Band rows) {
    for (std::size_t left = 0; left < output.size.cols; left += strip_cols_) {
      const std::size_t right = std::min(left + strip_cols_, output.size.cols);
      for (std::size_t y = rows.begin; y < rows.end && !is_interrupted(); y += kChains) {
        down_.start(input, y * factor_, left * factor_, right * factor_);
        prefetch_output(output, y);
        for (std::size_t x = left; x < right; x += piece_cols_) {
          const Size size{std::min(kChains, rows.end - y), std::min(piece_cols_, right - x)};
          down_.fill(piece_, x * factor_, size.cols);
          across_.write(piece_, {&output(y, x), size, output.stride});
        }
      }
    }
  }

 private:
  Piece<T> piece_;
  AcrossPass<T> across_;
  DownPass<T> down_;
  std::size_t factor_;
  // Both count the output's columns.
  std::size_t piece_cols_;
  std::size_t strip_cols_;
};

template <class T, class Maker, class... Options>
HWY_NOINLINE void make_band(const Operands& images, const Blur& blur, Band band, Options... options) {
  const auto input = batch_of<const T>(images.input);
  const auto output = batch_of<T>(images.output);
  Maker maker(blur, input.frame(0), options...);
  for_each_frame(band, output.size.frame.rows,
                 [&](std::size_t frame, Band rows) { maker.make_rows(input.frame(frame), output.frame(frame), rows); });
}

void downsample_band(const Operands& images, const Blur& blur, Band band, bool stream) {
  constexpr std::array kSweeps{make_band<float, Sweep<1>, bool>, make_band<float, Sweep<2>, bool>,
                               make_band<float, Sweep<3>, bool>, make_band<float, Sweep<4>, bool>};
  const auto factor = static_cast<std::size_t>(blur.factor);
  if (images.input.sample_bytes == 1) {
    make_band<std::uint8_t, Downsampler<std::uint8_t>>(images, blur, band);
  } else if (factor > kSweeps.size()) {
    make_band<float, Downsampler<float>>(images, blur, band);
  } else {
    kSweeps[factor - 1](images, blur, band, stream);
    hwy::FlushStream();
  }
}

}  // namespace
}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace amasia::openmp {
namespace {

HWY_EXPORT(downsample_band);

template <class T>
Pipeline plan_downsample(Runtime& runtime, const Downsample<T>& downsample, BatchSize size) {
  if (std::is_same_v<T, float> && is_tiny(size, kTinyForThread * runtime.team().size()))
    return plain_pipeline(runtime, downsample, size);
  const bool stream = runtime.should_stream(size.frames * downsample.output_size(size.frame).pixels() * sizeof(T));
  return {{"downsample", [stream, team = runtime.team(), blur = blur_of(downsample)](const Operands& images) {
             team.share(images.output.frames * images.output.size.rows,
                        [&](Band band) { HWY_DYNAMIC_DISPATCH(downsample_band)(images, blur, band, stream); });
           }}};
}

}  // namespace

Implementations tuned_downsample() {
  return vectorized(implement(plan_downsample<std::uint8_t>, plan_downsample<float>));
}

}  // namespace amasia::openmp
#endif
