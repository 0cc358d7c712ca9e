#include <array>

#include "amasia/median.hpp"
#include "core/kernels/median_math.hpp"
#include "cuda/runtime/backend.hpp"
#include "cuda/runtime/launch.cuh"

namespace amasia::cuda {
namespace {

template <int kAperture>
__global__ void median(Plane<const std::uint8_t> inputs, Plane<std::uint8_t> outputs) {
  const auto [frame, y, x] = own_pixel(inputs);
  if (!inputs.contains(y, x)) return;
  const auto in = inputs.frame(frame);
  int square[kAperture * kAperture];
  for (int dy = 0; dy < kAperture; ++dy) {
    for (int dx = 0; dx < kAperture; ++dx)
      square[dy * kAperture + dx] = in.nearest(y + dy - kAperture / 2, x + dx - kAperture / 2);
  }
  outputs.frame(frame)(y, x) = median_of(square);
}

Pipeline plan_median(Runtime& runtime, const Median& settings, BatchSize size) {
  const auto kernel = std::array{median<3>, median<5>, median<7>}[settings.aperture / 2 - 1];
  return {{"median", [=, &runtime](const Operands& images) {
             launch(runtime, kernel, pixel_grid(size), plane_of<const std::uint8_t>(images.input()),
                    plane_of<std::uint8_t>(images.output()));
           }}};
}

}  // namespace

Implementations plain_median() { return implement(plan_median); }

}  // namespace amasia::cuda
