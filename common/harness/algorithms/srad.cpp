#include "harness/algorithms/srad.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/host/parallel_rows.hpp"
#include "harness/algorithms/replicated.hpp"

namespace amasia {
namespace {

using Field = ImageView<const double>;

template <class Function>
double mean_over(const Region& region, Field j, const Function& term) {
  const Size size = size_of(region);
  std::vector<double> row_sums(size.rows);
  for_each_row(size, [&](std::size_t row) {
    double sum = 0;
    for (std::size_t x = region.first_col; x <= region.last_col; ++x) sum += term(j(region.first_row + row, x));
    row_sums[row] = sum;
  });
  return std::accumulate(row_sums.begin(), row_sums.end(), 0.0) / static_cast<double>(size.pixels());
}

/// q0^2: the variance over the squared mean.
double speckle_scale(const Region& region, Field j) {
  // Measured from one of its pixels, the variance of a constant region is exactly 0.
  const double first = j(region.first_row, region.first_col);
  const double mean = first + mean_over(region, j, [&](double value) { return value - first; });
  return mean_over(region, j, [&](double value) { return (value - mean) * (value - mean); }) / (mean * mean);
}

struct Differences {
  double north, south, west, east;
};

Differences differences(Field j, std::size_t y, std::size_t x) {
  return {replicated(j, y, x, -1, 0) - j(y, x), replicated(j, y, x, 1, 0) - j(y, x),
          replicated(j, y, x, 0, -1) - j(y, x), replicated(j, y, x, 0, 1) - j(y, x)};
}

double coefficient(Field j, std::size_t y, std::size_t x, double q0_squared) {
  const auto [north, south, west, east] = differences(j, y, x);
  const double gradient = north * north + south * south + west * west + east * east;
  const double laplacian = north + south + west + east;
  const double local_mean = j(y, x) + laplacian / 4;
  const double q_squared = (gradient / 2 - laplacian * laplacian / 16) / (local_mean * local_mean);
  return std::clamp(q0_squared * (1 + q0_squared) / (q_squared + q0_squared * q0_squared), 0.0, 1.0);
}

double divergence(Field j, Field c, std::size_t y, std::size_t x) {
  const auto [north, south, west, east] = differences(j, y, x);
  return c(y, x) * north + replicated(c, y, x, 1, 0) * south + c(y, x) * west + replicated(c, y, x, 0, 1) * east;
}

Problem pose_srad(const Srad& srad, Size size) {
  Problem problem = pose<float>(srad, size, srad_reference);
  problem.least_bytes = 8.0 * static_cast<double>(size.pixels()) * srad.iterations;
  problem.work = {{"float", 35 * static_cast<double>(size.pixels()) * srad.iterations}};
  problem.passes = static_cast<std::size_t>(std::max(srad.iterations, 1));
  problem.tolerance = 0.01 * std::max(1.0, srad.iterations / 100.0);
  problem.reference_scratch_bytes = 3 * sizeof(double) * size.pixels();
  problem.uncounted_stages = {"extract", "compress"};
  problem.check_input = check_float_levels;
  problem.steps = srad.iterations;
  // A small region amplifies rounding, until two right programs are levels apart.
  problem.legs = {.most_steps_unhalved = 25,
                  .shortened = [=](int iterations) { return pose_srad({iterations, srad.lambda, srad.roi}, size); }};
  return problem;
}

}  // namespace

Image<float> srad_reference(const Srad& srad, ImageView<const float> input, const AfterStep& after_step) {
  const Size size = input.size;
  auto j = tabulate<double>(size, [&](std::size_t y, std::size_t x) { return std::exp(input(y, x) / 255.0); });
  Image<double> c(size);
  Image<double> next(size);
  for (int iteration = 0; iteration < srad.iterations; ++iteration) {
    const double q0_squared = speckle_scale(region_of(srad, size), j);
    if (q0_squared == 0) break;
    assign(c, [&](std::size_t y, std::size_t x) { return coefficient(j, y, x, q0_squared); });
    assign(next, [&](std::size_t y, std::size_t x) { return j(y, x) + srad.lambda / 4 * divergence(j, c, y, x); });
    std::swap(j, next);
    after_step();
  }
  return tabulate<float>(size, [&](std::size_t y, std::size_t x) { return 255 * std::log(j(y, x)); });
}

Algorithm describe_srad() {
  return {.posers = {poser<float>(pose_srad)},
          .positional = {"iterations", "lambda"},
          .default_pattern = "speckle",
          .default_size = {502, 458}};
}

}  // namespace amasia
