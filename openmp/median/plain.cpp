#include <array>

#include "core/kernels/median_math.hpp"
#include "core/operations/median.hpp"
#include "openmp/runtime/backend.hpp"
#include "openmp/runtime/pixels.hpp"

namespace amasia::openmp {
namespace {

/// A kAperture of 0 stands for any.
template <class T, int kAperture>
void median(BatchView<const T> input, BatchView<T> output, int any_aperture, int threads) {
  constexpr int kMost = kAperture != 0 ? kAperture : kWidestMedian;
  for_each_pixel(input.size, threads, [=](std::size_t frame, std::size_t y, std::size_t x) {
    const int aperture = kAperture != 0 ? kAperture : any_aperture;
    const auto in = input.frame(frame);
    KeyOf<T> square[kMost * kMost];
    for (int dy = 0; dy < aperture; ++dy) {
      for (int dx = 0; dx < aperture; ++dx) {
        square[dy * aperture + dx] =
            key_of(in(nearest(y, dy - aperture / 2, in.size.rows), nearest(x, dx - aperture / 2, in.size.cols)));
      }
    }
    output.frame(frame)(y, x) = median_by_search<T>(aperture, [&](KeyOf<T> key) {
      int reaching = 0;
      for (int i = 0; i < aperture * aperture; ++i) reaching += square[i] >= key ? 1 : 0;
      return reaching;
    });
  });
}

template <class T>
Pipeline plan_median(Runtime& runtime, const Median& settings, BatchOf<T> /*size*/) {
  const std::array filters = {median<T, 3>, median<T, 5>, median<T, 7>, median<T, 0>};
  const auto filter = filters.at(static_cast<std::size_t>(std::min(settings.aperture / 2 - 1, 3)));
  return {{"median", [=, threads = runtime.team().threads](const Operands& images) {
             filter(batch_of<const T>(images.input()), batch_of<T>(images.output()), settings.aperture, threads);
           }}};
}

}  // namespace

Implementations plain_median() { return implement(AMASIA_FOR_ALL_LEVELS(plan_median)); }

}  // namespace amasia::openmp
