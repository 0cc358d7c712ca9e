#include <cmath>

#include "core/kernels/bilateral_math.hpp"
#include "openmp/runtime/backend.hpp"
#include "openmp/runtime/pixels.hpp"

namespace amasia::openmp {
namespace {

template <class T>
void bilateral(BatchView<const T> input, BatchView<T> output, int radius, Falloff falloff, int threads) {
  for_each_pixel(input.size, threads, [=](std::size_t frame, std::size_t y, std::size_t x) {
    const auto in = input.frame(frame);
    const float centre = in(y, x);
    float weights = 0;
    float pull = 0;
    for (int dy = -radius; dy <= radius; ++dy) {
      for (int dx = -radius; dx <= radius; ++dx) {
        if (dy * dy + dx * dx > radius * radius) continue;
        const float level = in(nearest(y, dy, in.size.rows), nearest(x, dx, in.size.cols));
        const float difference = finite_difference<T>(level, centre);
        const float scaled = difference * falloff.scale;
        const float weight = std::exp2(falloff.spatial * static_cast<float>(dy * dy + dx * dx) - scaled * scaled);
        weights += weight;
        pull += weight * difference;
      }
    }
    output.frame(frame)(y, x) = static_cast<T>(centre + pull / weights + (std::is_integral_v<T> ? 0.5F : 0));
  });
}

template <class T>
Pipeline plan_bilateral(Runtime& runtime, const Bilateral<T>& settings, BatchSize /*size*/) {
  return {{"bilateral", [=, falloff = falloff_of(settings), threads = runtime.team().threads](const Operands& images) {
             bilateral(batch_of<const T>(images.input()), batch_of<T>(images.output()), settings.radius, falloff,
                       threads);
           }}};
}

}  // namespace

Implementations plain_bilateral() { return implement(AMASIA_FOR_ALL_LEVELS(plan_bilateral)); }

}  // namespace amasia::openmp
