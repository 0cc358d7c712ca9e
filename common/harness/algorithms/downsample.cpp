#include "harness/algorithms/downsample.hpp"

#include <cmath>
#include <numeric>

#include "core/host/parallel_rows.hpp"
#include "core/operations/downsample.hpp"
#include "core/text/parse.hpp"
#include "harness/algorithms/replicated.hpp"

namespace amasia {
namespace {

std::vector<double> gaussian(double sigma) {
  const int radius = static_cast<int>(std::lround(6 * sigma + 1)) / 2;
  std::vector<double> weights;
  for (int i = -radius; i <= radius; ++i) weights.push_back(i == 0 ? 1 : std::exp(-i * i / (2 * sigma * sigma)));
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= total;
  return weights;
}

/// Whole 256ths, whose running sum from either end follows the exact one. Doubles hold their products exactly.
std::vector<double> in_256ths(std::vector<double> weights) {
  double exact_sum = 0;
  double rounded_sum = 0;
  for (std::size_t i = 0; i < weights.size() / 2; ++i) {
    exact_sum += weights[i];
    weights[i] = weights[weights.size() - 1 - i] = std::round(256 * exact_sum) / 256 - rounded_sum;
    rounded_sum += weights[i];
  }
  weights[weights.size() / 2] = 1 - 2 * rounded_sum;
  return weights;
}

template <class T>
Setting setting_for(int factor, double sigma) {
  constexpr bool kFloat = std::is_same_v<T, float>;
  return {type_of(T{}), [=](Size size) {
            Problem problem = pose(Downsample<T>{factor, sigma}, size, downsample_reference<T>);
            problem.parameters = {
                {"factor", std::int64_t{factor}}, {"sigma", sigma}, {"type", std::string(kFloat ? "f32" : "u8")}};
            problem.least_bytes = static_cast<double>(problem.input.bytes()) * (1 + 1.0 / (factor * factor));
            problem.tolerance = kFloat ? 0.002 : 0;
            problem.reference_scratch_bytes = sizeof(double) * size.rows * problem.output.size.cols;
            if (kFloat) problem.check_input = [](const AnyImage& input) { check_float_levels("downsample", input); };
            return problem;
          }};
}

Setting configure_downsample(const Arguments& arguments) {
  int factor = Downsample<float>{}.factor;
  if (const auto* text = given(arguments, "factor"))
    factor = static_cast<int>(parse_integer("factor", *text, 1, kLargestFactor));
  double sigma = factor;
  if (const auto* text = given(arguments, "sigma")) sigma = parse_number("sigma", *text);
  check_parameters(Downsample<float>{factor, sigma});
  return wants_floats(arguments) ? setting_for<float>(factor, sigma) : setting_for<std::uint8_t>(factor, sigma);
}

}  // namespace

template <class T>
Image<T> downsample_reference(const Downsample<T>& downsample, ImageView<const T> input) {
  const Size size = downsample.output_size(input.size);
  const auto step = static_cast<std::size_t>(downsample.factor);
  std::vector<double> weights = gaussian(downsample.sigma.value_or(downsample.factor));
  if (std::is_integral_v<T>) weights = in_256ths(weights);
  const auto blur = [&](const auto& sample_at) {
    double sum = 0;
    int offset = -static_cast<int>(weights.size() / 2);
    for (const double weight : weights) sum += weight * sample_at(offset++);
    return sum;
  };

  const auto across = tabulate<double>({input.size.rows, size.cols}, [&](std::size_t y, std::size_t x) {
    return blur([&](int offset) { return replicated(input, y, step * x, 0, offset); });
  });
  return tabulate<T>(size, [&](std::size_t y, std::size_t x) {
    const double level = blur([&](int offset) { return replicated(across.view(), step * y, x, offset, 0); });
    return std::is_integral_v<T> ? std::floor(level + 0.5) : level;
  });
}

template Image<std::uint8_t> downsample_reference(const Downsample<std::uint8_t>&, ImageView<const std::uint8_t>);
template Image<float> downsample_reference(const Downsample<float>&, ImageView<const float>);

Algorithm describe_downsample() {
  return {.name = "downsample",
          .summary = "Gaussian blur, keeping every k-th pixel",
          .bound = "memory; with a wide blur, arithmetic",
          .operations = {typeid(Downsample<std::uint8_t>), typeid(Downsample<float>)},
          .options = {{"factor", "K", "Keep every K-th row and column, 1 to 32 (2)"},
                      {"sigma", "S", "The blur, 0 for none to 32 (the factor)"},
                      type_option()},
          .configure = configure_downsample};
}

}  // namespace amasia
