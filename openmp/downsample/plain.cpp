#include "amasia/downsample.hpp"
#include "core/planning/blur.hpp"
#include "openmp/runtime/backend.hpp"
#include "openmp/runtime/pixels.hpp"

namespace amasia::openmp {
namespace {

template <class T>
Pipeline plan_downsample(Runtime& runtime, const Downsample<T>& downsample, BatchSize size, Workspace& workspace) {
  const int threads = runtime.team().threads;
  const Blur blur = blur_of(downsample);
  const int radius = blur.radius();
  const auto factor = static_cast<std::size_t>(blur.factor);
  const ImagePiece scratch =
      workspace.scratch_image<float>({size.frames, {size.frame.rows, downsampled(size.frame, downsample.factor).cols}});

  const auto horizontal = [=](const Operands& images) {
    const auto in = batch_of<const T>(images.input());
    const auto across = batch_of<float>(scratch.surface());
    const float* weights = blur.weights.data() + radius;
    for_each_pixel(across.size, threads, [=](std::size_t frame, std::size_t y, std::size_t x) {
      float sum = 0;
      for (int i = -radius; i <= radius; ++i)
        sum += weights[i] * static_cast<float>(in.frame(frame)(y, nearest(factor * x, i, size.frame.cols)));
      across.frame(frame)(y, x) = sum;
    });
  };
  const auto vertical = [=](const Operands& images) {
    const auto across = batch_of<float>(scratch.surface());
    const auto out = batch_of<T>(images.output());
    const float* weights = blur.weights.data() + radius;
    for_each_pixel(out.size, threads, [=](std::size_t frame, std::size_t y, std::size_t x) {
      float sum = 0;
      for (int i = -radius; i <= radius; ++i)
        sum += weights[i] * across.frame(frame)(nearest(factor * y, i, size.frame.rows), x);
      out.frame(frame)(y, x) = blurred_sample<T>(sum);
    });
  };
  return {{"horizontal", horizontal}, {"vertical", vertical}};
}

}  // namespace

Implementations plain_downsample() { return implement(AMASIA_FOR_ALL_LEVELS(plan_downsample)); }

}  // namespace amasia::openmp
