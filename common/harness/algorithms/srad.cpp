#include "harness/algorithms/srad.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "amasia/error.hpp"
#include "core/host/parallel_rows.hpp"
#include "core/text/parse.hpp"
#include "core/text/text.hpp"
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

/// One of --roi's four numbers: an index, or a percentage of the last index.
struct Bound {
  std::size_t number = 0;
  bool is_percentage = false;

  [[nodiscard]] std::size_t in(std::size_t count) const { return is_percentage ? (count - 1) * number / 100 : number; }
};

std::vector<Bound> parse_roi(const std::string& text) {
  std::vector<Bound> bounds;
  for (std::string word : split(text, ',')) {
    const bool is_percentage = word.ends_with('%');
    if (is_percentage) word.pop_back();
    const auto number = parse_integer("each bound of the roi", word, 0, is_percentage ? 100 : (1 << 24) - 1);
    bounds.push_back({static_cast<std::size_t>(number), is_percentage});
  }
  if (bounds.size() != 4) throw InputError(fmt::format("the roi must be four bounds, R1,R2,C1,C2, not '{}'", text));
  return bounds;
}

Problem pose_srad(Srad srad, const std::vector<Bound>& roi, Size size) {
  if (!roi.empty()) srad.roi = {roi[0].in(size.rows), roi[1].in(size.rows), roi[2].in(size.cols), roi[3].in(size.cols)};
  const Region region = region_of(srad, size);
  const std::array bounds = {region.first_row, region.last_row, region.first_col, region.last_col};

  Problem problem = pose(srad, size, srad_reference);
  problem.parameters = {{"iterations", std::int64_t{srad.iterations}},
                        {"lambda", srad.lambda},
                        {"roi", std::vector<std::int64_t>(bounds.begin(), bounds.end())}};
  problem.least_bytes = 8.0 * static_cast<double>(size.pixels()) * srad.iterations;
  problem.tolerance = 0.01 * std::max(1.0, srad.iterations / 100.0);
  problem.reference_scratch_bytes = 3 * sizeof(double) * size.pixels();
  problem.uncounted_stages = {"extract", "compress"};
  problem.check_input = [](const AnyImage& input) { check_float_levels("srad", input); };
  problem.steps = srad.iterations;
  // A small region amplifies rounding, until two right programs are levels apart.
  problem.legs = {.most_steps_unhalved = 25, .shortened = [=](int iterations) {
                    return pose_srad({.iterations = iterations, .lambda = srad.lambda}, roi, size);
                  }};
  return problem;
}

Setting configure_srad(const Arguments& arguments) {
  Srad srad;
  std::vector<Bound> roi;
  if (const auto* text = given(arguments, "iterations")) {
    srad.iterations = static_cast<int>(parse_integer("iterations", *text, 0, std::numeric_limits<int>::max()));
  }
  if (const auto* text = given(arguments, "lambda")) srad.lambda = parse_number("lambda", *text);
  if (const auto* text = given(arguments, "roi")) roi = parse_roi(*text);
  check_parameters(srad);
  return {.input_type = SampleType::f32, .for_one_frame = [=](Size size) { return pose_srad(srad, roi, size); }};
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
  return {.name = "srad",
          .summary = "Speckle-reducing anisotropic diffusion",
          .bound = "memory",
          .operations = {typeid(Srad)},
          .options = {{"iterations", "N", "Diffusion steps, 0 or more (100)"},
                      {"lambda", "X", "Step size, above 0 and at most 1 (0.5)"},
                      {"roi", "R1,R2,C1,C2",
                       "Rows and columns where the speckle is measured: inclusive indices, or percentages such as 40% "
                       "(the whole image)"}},
          .positional = {"iterations", "lambda"},
          .default_pattern = "speckle",
          .default_size = {502, 458},
          .configure = configure_srad};
}

}  // namespace amasia
