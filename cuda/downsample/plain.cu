#include "amasia/downsample.hpp"
#include "cuda/downsample/weights.cuh"
#include "cuda/runtime/backend.hpp"
#include "cuda/runtime/launch.cuh"

namespace amasia::cuda {
namespace {

template <class T>
__global__ void blur_across(Plane<const T> in, Plane<float> across, const __grid_constant__ Weights blur) {
  const auto [frame, y, x] = own_pixel(across);
  if (!across.contains(y, x)) return;
  float sum = 0;
  for (int i = -blur.radius; i <= blur.radius; ++i)
    sum += blur.values[blur.radius + i] * in.frame(frame).nearest(y, blur.factor * x + i);
  across.frame(frame)(y, x) = sum;
}

template <class T>
__global__ void blur_down(Plane<float> across, Plane<T> out, const __grid_constant__ Weights blur) {
  const auto [frame, y, x] = own_pixel(out);
  if (!out.contains(y, x)) return;
  float sum = 0;
  for (int i = -blur.radius; i <= blur.radius; ++i)
    sum += blur.values[blur.radius + i] * across.frame(frame).nearest(blur.factor * y + i, x);
  out.frame(frame)(y, x) = blurred_sample<T>(sum);
}

template <class T>
Pipeline plan_downsample(Runtime& runtime, const Downsample<T>& downsample, BatchSize size, Workspace& workspace) {
  const Weights blur(blur_of(downsample));
  const ImagePiece across =
      workspace.scratch_image<float>({size.frames, {size.frame.rows, downsampled(size.frame, downsample.factor).cols}});
  const auto horizontal = [=, &runtime](const Operands& images) {
    launch(runtime, blur_across<T>, pixel_grid(across.size()), plane_of<const T>(images.input()),
           plane_of<float>(across.surface()), blur);
  };
  const auto vertical = [=, &runtime](const Operands& images) {
    launch(runtime, blur_down<T>, pixel_grid(images.output().batch_size()), plane_of<float>(across.surface()),
           plane_of<T>(images.output()), blur);
  };
  return {{"horizontal", horizontal}, {"vertical", vertical}};
}

}  // namespace

Implementations plain_downsample() { return implement(AMASIA_FOR_ALL_LEVELS(plan_downsample)); }

}  // namespace amasia::cuda
