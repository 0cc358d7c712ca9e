#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "amasia/srad.hpp"
#include "core/kernels/srad_math.hpp"
#include "core/operations/srad.hpp"
#include "openmp/runtime/backend.hpp"
#include "openmp/runtime/pixels.hpp"

namespace amasia::openmp {
namespace {

using Field = ImageView<float>;

/// One sum for each row, added in order: an OpenMP reduction may add in any order, and so change the last bit.
Moments<double> sum_region(Field j, Region region, float pivot, std::span<Moments<double>> row_sums, int threads) {
#pragma omp parallel for num_threads(threads)
  for (std::size_t y = region.first_row; y <= region.last_row; ++y) {
    Moments<double> sums;
    for (std::size_t x = region.first_col; x <= region.last_col; ++x) sums.add(j(y, x) - pivot);
    row_sums[y - region.first_row] = sums;
  }
  return std::accumulate(row_sums.begin(), row_sums.end(), Moments<double>{});
}

struct Neighbours {
  std::size_t north, south, west, east;

  Neighbours(Size size, std::size_t y, std::size_t x)
      : north(y > 0 ? y - 1 : y),
        south(y + 1 < size.rows ? y + 1 : y),
        west(x > 0 ? x - 1 : x),
        east(x + 1 < size.cols ? x + 1 : x) {}
};

void find_coefficients(Field j, Field c, Diffusion diffusion, int threads) {
  for_each_pixel(j.size, threads, [=](std::size_t y, std::size_t x) {
    const auto [north, south, west, east] = Neighbours(j.size, y, x);
    const auto [numerator, denominator] =
        diffusion.coefficient(j(y, x), j(north, x), j(south, x), j(y, west), j(y, east));
    c(y, x) = std::min(1.0F, numerator / denominator);
  });
}

void update(Field j, Field c, Field next, float step, int threads) {
  for_each_pixel(j.size, threads, [=](std::size_t y, std::size_t x) {
    const auto [north, south, west, east] = Neighbours(j.size, y, x);
    const float centre = j(y, x);
    next(y, x) = centre + step * (c(y, x) * (j(north, x) - centre) + c(south, x) * (j(south, x) - centre) +
                                  c(y, x) * (j(y, west) - centre) + c(y, east) * (j(y, east) - centre));
  });
}

Pipeline plan_srad(Runtime& runtime, const Srad& srad, Size size) {
  const int threads = runtime.team().threads;
  const Region region = region_of(srad, size);
  const OwnedSurface spare = runtime.allocate_image(size, sizeof(float));
  const OwnedSurface coefficients = runtime.allocate_image(size, sizeof(float));
  const Memory row_sums = runtime.allocate(size_of(region).rows * sizeof(Moments<double>));

  const auto extract = [=](const Operands& images) {
    const auto in = view_of<const float>(images.input);
    const Field j = view_of<float>(images.output);
    for_each_pixel(size, threads, [=](std::size_t y, std::size_t x) { j(y, x) = std::exp(in(y, x) / 255); });
  };
  const auto iterate = [=](const Operands& images) {
    Field j = view_of<float>(images.output);
    Field next = view_of<float>(spare.surface);
    const Field c = view_of<float>(coefficients.surface);
    const auto measure = [&](float pivot) {
      const std::span sums(static_cast<Moments<double>*>(row_sums.get()), size_of(region).rows);
      return Diffusion::from(sum_region(j, region, pivot, sums, threads), static_cast<double>(size_of(region).pixels()),
                             pivot, static_cast<float>(srad.lambda));
    };
    Diffusion diffusion = measure(j(region.first_row, region.first_col));  // only to find the first pivot
    for (int iteration = 0; iteration < srad.iterations; ++iteration) {
      diffusion = measure(diffusion.mean);
      find_coefficients(j, c, diffusion, threads);
      update(j, c, next, diffusion.step, threads);
      std::swap(j, next);
    }
  };
  const auto compress = [=](const Operands& images) {
    const Field j = view_of<float>(srad.iterations % 2 == 0 ? images.output : spare.surface);
    const Field out = view_of<float>(images.output);
    for_each_pixel(size, threads, [=](std::size_t y, std::size_t x) { out(y, x) = 255 * std::log(j(y, x)); });
  };
  return {{"extract", extract}, {"iterate", iterate}, {"compress", compress}};
}

}  // namespace

Implementations plain_srad() { return implement(plan_srad); }

}  // namespace amasia::openmp
