#include "amasia/downsample.hpp"
#include "cuda/downsample/weights.cuh"
#include "cuda/runtime/backend.hpp"
#include "cuda/runtime/launch.cuh"

namespace amasia::cuda {
namespace {

template <class T>
__global__ void blur_across(Plane<const T> in, Plane<float> across, const __grid_constant__ Weights blur) {
  const auto [y, x] = own_pixel(across.cols);
  if (!across.contains(y, x)) return;
  float sum = 0;
  for (int i = -blur.radius; i <= blur.radius; ++i)
    sum += blur.values[blur.radius + i] * in.nearest(y, blur.factor * x + i);
  across(y, x) = sum;
}

template <class T>
__global__ void blur_down(Plane<float> across, Plane<T> out, const __grid_constant__ Weights blur) {
  const auto [y, x] = own_pixel(out.cols);
  if (!out.contains(y, x)) return;
  float sum = 0;
  for (int i = -blur.radius; i <= blur.radius; ++i)
    sum += blur.values[blur.radius + i] * across.nearest(blur.factor * y + i, x);
  out(y, x) = blurred_sample<T>(sum);
}

template <class T>
Pipeline plan_downsample(Runtime& runtime, const Downsample<T>& downsample, Size size) {
  const Weights blur(blur_of(downsample));
  const OwnedSurface across = runtime.allocate_image(Size{size.rows, downsample.output_size(size).cols}, sizeof(float));
  const auto horizontal = [=, &runtime](const Operands& images) {
    launch(runtime, blur_across<T>, pixel_grid(across.surface.size), plane_of<const T>(images.input),
           plane_of<float>(across.surface), blur);
  };
  const auto vertical = [=, &runtime](const Operands& images) {
    launch(runtime, blur_down<T>, pixel_grid(images.output.size), plane_of<float>(across.surface),
           plane_of<T>(images.output), blur);
  };
  return {{"horizontal", horizontal}, {"vertical", vertical}};
}

}  // namespace

Implementations plain_downsample() { return implement(plan_downsample<std::uint8_t>, plan_downsample<float>); }

}  // namespace amasia::cuda
