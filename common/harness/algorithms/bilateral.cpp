#include "harness/algorithms/bilateral.hpp"

#include <cmath>
#include <functional>
#include <limits>
#include <vector>

#include "core/host/parallel_rows.hpp"
#include "harness/algorithms/replicated.hpp"

namespace amasia {
namespace {

/// Dividing before squaring keeps the tiniest sigmas from becoming 0.
double bell(double distance, double sigma) { return std::exp(-(distance / sigma) * (distance / sigma) / 2); }

template <class T>
class RangeWeights {
 public:
  /// Integers' differences are looked up, if the image has more pixels than the table has entries.
  RangeWeights(double sigma, Size size) : sigma_(sigma) {
    if constexpr (std::is_integral_v<T>) {
      constexpr std::size_t kHighest = std::numeric_limits<T>::max();
      for (std::size_t i = 0; i <= kHighest && size.pixels() > kHighest; ++i)
        table_.push_back(bell(static_cast<double>(i), sigma));
    }
  }

  double operator()(T level, T centre) const {
    if (!table_.empty()) return table_[static_cast<std::size_t>(std::abs(level - centre))];
    return level == centre ? 1 : bell(static_cast<double>(level) - centre, sigma_);  // infinities too
  }

 private:
  double sigma_;
  std::vector<double> table_;
};

template <class T>
void smooth_row(const Bilateral<T>& bilateral, const RangeWeights<T>& range_weight, ImageView<const T> input,
                ImageView<float> output, std::size_t y) {
  const int radius = bilateral.radius;
  const std::size_t cols = input.size.cols;
  const T* centres = input.row(y);
  std::vector<double> weights(cols);
  std::vector<double> weighted_levels(cols);
  std::vector<T> neighbours(cols + 2 * static_cast<std::size_t>(radius));
  for (int dy = -radius; dy <= radius; ++dy) {
    copy_replicated(input, y, 0, dy, -radius, std::span(neighbours));
    for (int dx = -radius; dx <= radius; ++dx) {
      if (dy * dy + dx * dx > radius * radius) continue;
      const double space_weight = bell(dy, bilateral.sigma_space) * bell(dx, bilateral.sigma_space);
      const T* levels = neighbours.data() + radius + dx;
      for (std::size_t x = 0; x < cols; ++x) {
        const double weight = space_weight * range_weight(levels[x], centres[x]);
        weights[x] += weight;
        if (std::is_integral_v<T> || weight != 0) weighted_levels[x] += weight * levels[x];
      }
    }
  }
  for (std::size_t x = 0; x < cols; ++x) output(y, x) = static_cast<float>(weighted_levels[x] / weights[x]);
}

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
  const RangeWeights<T> range_weight(bilateral.sigma_range, input.size);
  Image<float> output(input.size);
  for_each_row(input.size, std::bind_front(smooth_row<T>, bilateral, std::cref(range_weight), input, output.view()));
  return output;
}

template Image<float> bilateral_reference(const Bilateral<std::uint8_t>&, ImageView<const std::uint8_t>);
template Image<float> bilateral_reference(const Bilateral<std::uint16_t>&, ImageView<const std::uint16_t>);
template Image<float> bilateral_reference(const Bilateral<float>&, ImageView<const float>);

Algorithm describe_bilateral() {
  return {.posers = {poser<std::uint8_t>(pose_bilateral<std::uint8_t>),
                     poser<std::uint16_t>(pose_bilateral<std::uint16_t>), poser<float>(pose_bilateral<float>)}};
}

}  // namespace amasia
