#include "harness/algorithms/sobel.hpp"

#include <algorithm>
#include <cmath>

#include "core/host/parallel_rows.hpp"
#include "harness/algorithms/replicated.hpp"

namespace amasia {
namespace {

Problem pose_sobel(const Sobel& sobel, Size size) {
  Problem problem = pose<std::uint8_t>(sobel, size, sobel_reference);
  problem.least_bytes = 2.0 * static_cast<double>(size.pixels());
  return problem;
}

}  // namespace

Image<std::uint8_t> sobel_reference(const Sobel& /*sobel*/, ImageView<const std::uint8_t> input) {
  return tabulate<std::uint8_t>(input.size, [&](std::size_t y, std::size_t x) {
    if (y == 0 || x == 0 || y == input.size.rows - 1 || x == input.size.cols - 1) return 0.0;
    int gx = 0;
    int gy = 0;
    for (int across = -1; across <= 1; ++across) {
      const int weight = across == 0 ? 2 : 1;
      gx += weight * (replicated(input, y, x, across, 1) - replicated(input, y, x, across, -1));
      gy += weight * (replicated(input, y, x, 1, across) - replicated(input, y, x, -1, across));
    }
    return std::min(255.0, std::floor(std::sqrt(gx * gx + gy * gy)));
  });
}

Algorithm describe_sobel() { return {.posers = {poser<std::uint8_t>(pose_sobel)}}; }

}  // namespace amasia
