#include "harness/algorithms/median.hpp"

#include <algorithm>
#include <array>

#include "core/host/parallel_rows.hpp"
#include "harness/algorithms/replicated.hpp"

namespace amasia {
namespace {

constexpr int kLargestMedianAperture = 7;

Problem pose_median(const Median& median, Size size) {
  Problem problem = pose<std::uint8_t>(median, size, median_reference);
  problem.least_bytes = 2.0 * static_cast<double>(size.pixels());
  return problem;
}

}  // namespace

Image<std::uint8_t> median_reference(const Median& median, ImageView<const std::uint8_t> input) {
  const int reach = median.aperture / 2;
  return tabulate<std::uint8_t>(input.size, [&](std::size_t y, std::size_t x) {
    std::array<std::uint8_t, std::size_t{kLargestMedianAperture} * kLargestMedianAperture> square{};
    std::uint8_t* end = square.data();
    for (int dy = -reach; dy <= reach; ++dy) {
      for (int dx = -reach; dx <= reach; ++dx) *end++ = replicated(input, y, x, dy, dx);
    }
    std::uint8_t* middle = square.data() + (end - square.data()) / 2;
    std::nth_element(square.data(), middle, end);
    return *middle;
  });
}

Algorithm describe_median() {
  return {.bound = "integer minima and maxima; at aperture 3, memory too",
          .posers = {poser<std::uint8_t>(pose_median)}};
}

}  // namespace amasia
