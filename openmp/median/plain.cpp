#include <array>

#include "amasia/median.hpp"
#include "core/kernels/median_math.hpp"
#include "openmp/runtime/backend.hpp"
#include "openmp/runtime/pixels.hpp"

namespace amasia::openmp {
namespace {

template <int kAperture>
void median(BatchView<const std::uint8_t> input, BatchView<std::uint8_t> output, int threads) {
  for_each_pixel(input.size, threads, [=](std::size_t frame, std::size_t y, std::size_t x) {
    const auto in = input.frame(frame);
    std::uint8_t square[kAperture * kAperture];
    for (int dy = 0; dy < kAperture; ++dy) {
      for (int dx = 0; dx < kAperture; ++dx) {
        square[dy * kAperture + dx] =
            in(nearest(y, dy - kAperture / 2, in.size.rows), nearest(x, dx - kAperture / 2, in.size.cols));
      }
    }
    output.frame(frame)(y, x) = static_cast<std::uint8_t>(median_of(square));
  });
}

Pipeline plan_median(Runtime& runtime, const Median& settings, BatchSize /*size*/) {
  const auto filter =
      std::array{median<3>, median<5>, median<7>}.at(static_cast<std::size_t>(settings.aperture / 2 - 1));
  return {{"median", [filter, threads = runtime.team().threads](const Operands& images) {
             filter(batch_of<const std::uint8_t>(images.input()), batch_of<std::uint8_t>(images.output()), threads);
           }}};
}

}  // namespace

Implementations plain_median() { return implement(plan_median); }

}  // namespace amasia::openmp
