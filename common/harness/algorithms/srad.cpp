#include "harness/algorithms/srad.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/host/parallel_rows.hpp"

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

/// A pixel and its four neighbours. At the border, the pixel stands in for one that is missing.
struct Cross {
  double centre, north, south, west, east;
};

/// Calls `visit(y, x, cross_in)` for every pixel, where `cross_in(field)` is its Cross.
template <class Visit>
void for_each_cross(Size size, const Visit& visit) {
  for_each_row(size, [&](std::size_t y) {
    const std::size_t above = y == 0 ? y : y - 1;
    const std::size_t below = y + 1 == size.rows ? y : y + 1;
    const auto at = [&](std::size_t left, std::size_t x, std::size_t right) {
      visit(y, x, [&](Field field) {
        return Cross{field(y, x), field(above, x), field(below, x), field(y, left), field(y, right)};
      });
    };
    const std::size_t last = size.cols - 1;
    at(0, 0, std::min<std::size_t>(1, last));
    for (std::size_t x = 1; x < last; ++x) at(x - 1, x, x + 1);
    if (last > 0) at(last - 1, last, last);
  });
}

Cross differences(const Cross& j) {
  return {j.centre, j.north - j.centre, j.south - j.centre, j.west - j.centre, j.east - j.centre};
}

double coefficient(const Cross& j, double q0_squared) {
  const auto [centre, north, south, west, east] = differences(j);
  const double gradient = north * north + south * south + west * west + east * east;
  const double laplacian = north + south + west + east;
  const double local_mean = centre + laplacian / 4;
  const double q_squared = (gradient / 2 - laplacian * laplacian / 16) / (local_mean * local_mean);
  return q0_squared * (1 + q0_squared) / (q_squared + q0_squared * q0_squared);
}

double divergence(const Cross& j, const Cross& c) {
  const auto [centre, north, south, west, east] = differences(j);
  return c.centre * north + c.south * south + c.centre * west + c.east * east;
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
    for_each_cross(size, [=, j = Field(j), c = c.view()](std::size_t y, std::size_t x, const auto& cross_in) {
      const double free = coefficient(cross_in(j), q0_squared);
      c(y, x) = free > 1 ? 1 : free;  // it is never negative
    });
    for_each_cross(size, [step = srad.lambda / 4, j = Field(j), c = Field(c), next = next.view()](
                             std::size_t y, std::size_t x, const auto& cross_in) {
      next(y, x) = j(y, x) + step * divergence(cross_in(j), cross_in(c));
    });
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
