#include <algorithm>
#include <array>

#include "amasia/median.hpp"
#include "core/kernels/median_math.hpp"
#include "cuda/runtime/backend.hpp"
#include "cuda/runtime/launch.cuh"

namespace amasia::cuda {
namespace {

/// A small square stays in registers. With a kAperture of 0, it is read again for each bit.
template <class T, int kAperture>
__global__ void median(Plane<const T> inputs, Plane<T> outputs, int any_aperture) {
  const auto [frame, y, x] = own_pixel(inputs);
  if (!inputs.contains(y, x)) return;
  const auto in = inputs.frame(frame);
  const int aperture = kAperture != 0 ? kAperture : any_aperture;
  const auto key_at = [&, top = y - aperture / 2, left = x - aperture / 2](int dy, int dx) {
    return key_of(in.nearest(top + dy, left + dx));
  };
  unsigned square[std::max(kAperture * kAperture, 1)];
  for (int dy = 0; dy < kAperture; ++dy) {
    for (int dx = 0; dx < kAperture; ++dx) square[dy * kAperture + dx] = key_at(dy, dx);
  }
  outputs.frame(frame)(y, x) = median_by_search<T>(aperture, [&](unsigned key) {
    int reaching = 0;
    for (int dy = 0; dy < aperture; ++dy) {
      for (int dx = 0; dx < aperture; ++dx)
        reaching += (kAperture != 0 ? square[dy * kAperture + dx] : key_at(dy, dx)) >= key ? 1 : 0;
    }
    return reaching;
  });
}

template <class T>
Pipeline plan_median(Runtime& runtime, const Median& settings, BatchOf<T> size) {
  const std::array kernels = {median<T, 3>, median<T, 5>, median<T, 7>, median<T, 0>};
  const auto kernel = kernels[std::min(settings.aperture / 2 - 1, 3)];
  return {{"median", [=, &runtime](const Operands& images) {
             launch(runtime, kernel, pixel_grid(size), plane_of<const T>(images.input()), plane_of<T>(images.output()),
                    settings.aperture);
           }}};
}

}  // namespace

Implementations plain_median() { return implement(AMASIA_FOR_ALL_LEVELS(plan_median)); }

}  // namespace amasia::cuda
