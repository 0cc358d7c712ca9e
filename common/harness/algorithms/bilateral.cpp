#include "harness/algorithms/bilateral.hpp"

#include <cmath>

#include "core/host/parallel_rows.hpp"
#include "harness/algorithms/replicated.hpp"

namespace amasia {
namespace {

template <class T>
Problem pose_bilateral(const Bilateral<T>& bilateral, Size size) {
  Problem problem = pose<T>(bilateral, size, bilateral_reference<T>);
  problem.least_bytes = 2.0 * static_cast<double>(problem.input.bytes());
  double pairs = -0.5;  // a pixel and its neighbour share one weight
  for (int dy = -bilateral.radius; dy <= bilateral.radius; ++dy)
    pairs += std::floor(std::sqrt(bilateral.radius * bilateral.radius - dy * dy)) + 0.5;
  problem.work = {{"exponential", pairs * static_cast<double>(size.pixels())},
                  {"float", 9 * pairs * static_cast<double>(size.pixels())}};
  problem.tolerance = std::is_integral_v<T> ? 0.5 : 0;  // the reference is not rounded
  (std::is_same_v<T, std::uint8_t> ? problem.tolerance : problem.tolerance_at_255) += 0.01;
  return problem;
}

}  // namespace

template <class T>
Image<float> bilateral_reference(const Bilateral<T>& bilateral, ImageView<const T> input) {
  const int radius = bilateral.radius;
  const auto square = [](double value) { return value * value; };
  return tabulate<float>(input.size, [&](std::size_t y, std::size_t x) {
    double weights = 0;
    double weighted_levels = 0;
    for (int dy = -radius; dy <= radius; ++dy) {
      for (int dx = -radius; dx <= radius; ++dx) {
        if (dy * dy + dx * dx > radius * radius) continue;
        const double level = replicated(input, y, x, dy, dx);
        const double difference = level == input(y, x) ? 0 : level - input(y, x);  // infinities too
        // Dividing before squaring keeps the tiniest sigmas from becoming 0.
        const double weight = std::exp(-(square(dy / bilateral.sigma_space) + square(dx / bilateral.sigma_space) +
                                         square(difference / bilateral.sigma_range)) /
                                       2);
        weights += weight;
        if (weight != 0) weighted_levels += weight * level;
      }
    }
    return weighted_levels / weights;
  });
}

template Image<float> bilateral_reference(const Bilateral<std::uint8_t>&, ImageView<const std::uint8_t>);
template Image<float> bilateral_reference(const Bilateral<std::uint16_t>&, ImageView<const std::uint16_t>);
template Image<float> bilateral_reference(const Bilateral<float>&, ImageView<const float>);

Algorithm describe_bilateral() {
  return {.posers = {poser<std::uint8_t>(pose_bilateral<std::uint8_t>),
                     poser<std::uint16_t>(pose_bilateral<std::uint16_t>), poser<float>(pose_bilateral<float>)}};
}

}  // namespace amasia
