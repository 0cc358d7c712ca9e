#include "amasia/downsample.hpp"
#include "core/kernels/blur.hpp"
#include "openmp/runtime/backend.hpp"
#include "openmp/runtime/pixels.hpp"

namespace amasia::openmp {
namespace {

template <class T>
Pipeline plan_downsample(Runtime& runtime, const Downsample<T>& downsample, Size size) {
  const int threads = runtime.team().threads;
  const Blur blur = blur_of(downsample);
  const int radius = blur.radius();
  const auto factor = static_cast<std::size_t>(blur.factor);
  const OwnedSurface scratch =
      runtime.allocate_image(Size{size.rows, downsample.output_size(size).cols}, sizeof(float));

  const auto horizontal = [=](const Operands& images) {
    const auto in = view_of<const T>(images.input);
    const auto across = view_of<float>(scratch.surface);
    const float* weights = blur.weights.data() + radius;
    for_each_pixel(across.size, threads, [=](std::size_t y, std::size_t x) {
      float sum = 0;
      for (int i = -radius; i <= radius; ++i)
        sum += weights[i] * static_cast<float>(in(y, nearest(factor * x, i, size.cols)));
      across(y, x) = sum;
    });
  };
  const auto vertical = [=](const Operands& images) {
    const auto across = view_of<float>(scratch.surface);
    const auto out = view_of<T>(images.output);
    const float* weights = blur.weights.data() + radius;
    for_each_pixel(out.size, threads, [=](std::size_t y, std::size_t x) {
      float sum = 0;
      for (int i = -radius; i <= radius; ++i) sum += weights[i] * across(nearest(factor * y, i, size.rows), x);
      out(y, x) = blurred_sample<T>(sum);
    });
  };
  return {{"horizontal", horizontal}, {"vertical", vertical}};
}

}  // namespace

Implementations plain_downsample() { return implement(plan_downsample<std::uint8_t>, plan_downsample<float>); }

}  // namespace amasia::openmp
