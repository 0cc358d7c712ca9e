#include "core/kernels/bilateral_math.hpp"
#include "cuda/runtime/backend.hpp"
#include "cuda/runtime/launch.cuh"

namespace amasia::cuda {
namespace {

template <class T>
__global__ void bilateral(Plane<const T> inputs, Plane<T> outputs, int radius, Falloff falloff) {
  const auto [frame, y, x] = own_pixel(inputs);
  if (!inputs.contains(y, x)) return;
  const auto in = inputs.frame(frame);
  const float centre = in(y, x);
  float weights = 0;
  float pull = 0;
  for (int dy = -radius; dy <= radius; ++dy) {
    for (int dx = -radius; dx <= radius; ++dx) {
      if (dy * dy + dx * dx > radius * radius) continue;
      const float difference = finite_difference<T>(in.nearest(y + dy, x + dx), centre);
      const float scaled = difference * falloff.scale;
      const float weight = exp2f(falloff.spatial * static_cast<float>(dy * dy + dx * dx) - scaled * scaled);
      weights += weight;
      pull += weight * difference;
    }
  }
  outputs.frame(frame)(y, x) = centre + pull / weights + (std::is_integral_v<T> ? 0.5F : 0);
}

template <class T>
Pipeline plan_bilateral(Runtime& runtime, const Bilateral<T>& settings, BatchSize size) {
  return {{"bilateral", [=, &runtime, falloff = falloff_of(settings)](const Operands& images) {
             launch(runtime, bilateral<T>, pixel_grid(size), plane_of<const T>(images.input()),
                    plane_of<T>(images.output()), settings.radius, falloff);
           }}};
}

}  // namespace

Implementations plain_bilateral() { return implement(AMASIA_FOR_ALL_LEVELS(plan_bilateral)); }

}  // namespace amasia::cuda
