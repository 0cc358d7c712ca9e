#include "harness/algorithms/downsample.hpp"

#include <cmath>
#include <numeric>

#include "core/host/parallel_rows.hpp"
#include "core/operations/downsample.hpp"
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
Problem pose_downsample(const Downsample<T>& downsample, Size size) {
  Problem problem = pose<T>(downsample, size, downsample_reference<T>);
  problem.least_bytes =
      static_cast<double>(problem.input.bytes()) * (1 + 1.0 / (downsample.factor * downsample.factor));
  if (!kIsIn256ths<T>) {
    const Size output = problem.output.size;
    const std::size_t taps = gaussian(downsample.sigma.value_or(downsample.factor)).size();
    problem.work = {{"float", 2 * taps * (size.rows + output.rows) * output.cols}};
  }
  problem.tolerance = std::is_integral_v<T> && !kIsIn256ths<T> ? 0.5 : 0;
  problem.tolerance_at_255 = kIsIn256ths<T> ? 0 : 0.002;
  problem.reference_scratch_bytes = sizeof(double) * size.rows * problem.output.size.cols;
  return problem;
}

}  // namespace

template <class T>
Image<Downsampled<T>> downsample_reference(const Downsample<T>& downsample, ImageView<const T> input) {
  const Size size = downsampled(input.size, downsample.factor);
  const auto step = static_cast<std::size_t>(downsample.factor);
  std::vector<double> weights = gaussian(downsample.sigma.value_or(downsample.factor));
  if (kIsIn256ths<T>) weights = in_256ths(weights);
  const auto blur = [&](const auto& sample_at) {
    double sum = 0;
    int offset = -static_cast<int>(weights.size() / 2);
    for (const double weight : weights) sum += weight * sample_at(offset++);
    return sum;
  };

  const auto across = tabulate<double>({input.size.rows, size.cols}, [&](std::size_t y, std::size_t x) {
    return blur([&](int offset) { return replicated(input, y, step * x, 0, offset); });
  });
  return tabulate<Downsampled<T>>(size, [&](std::size_t y, std::size_t x) {
    const double level = blur([&](int offset) { return replicated(across.view(), step * y, x, offset, 0); });
    return kIsIn256ths<T> ? std::floor(level + 0.5) : level;
  });
}

template Image<std::uint8_t> downsample_reference(const Downsample<std::uint8_t>&, ImageView<const std::uint8_t>);
template Image<float> downsample_reference(const Downsample<std::uint16_t>&, ImageView<const std::uint16_t>);
template Image<float> downsample_reference(const Downsample<float>&, ImageView<const float>);

Algorithm describe_downsample() {
  return {.posers = {poser<std::uint8_t>(pose_downsample<std::uint8_t>),
                     poser<std::uint16_t>(pose_downsample<std::uint16_t>), poser<float>(pose_downsample<float>)}};
}

}  // namespace amasia
