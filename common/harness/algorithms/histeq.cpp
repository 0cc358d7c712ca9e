#include "harness/algorithms/histeq.hpp"

#include <algorithm>
#include <numeric>

#include "core/host/parallel_rows.hpp"

namespace amasia {
namespace {

Problem pose_histeq(const Histeq& histeq, Size size) {
  Problem problem = pose<std::uint8_t>(histeq, size, histeq_reference);
  problem.least_bytes = 3.0 * static_cast<double>(size.pixels());
  problem.work = {{"atomic", size.pixels()}};
  problem.passes = 2;
  return problem;
}

}  // namespace

std::array<std::uint64_t, 256> histogram_reference(ImageView<const std::uint8_t> input) {
  std::array<std::uint64_t, 256> counts{};
  for (std::size_t y = 0; y < input.size.rows; ++y) {
    for (std::size_t x = 0; x < input.size.cols; ++x) ++counts[input(y, x)];
  }
  return counts;
}

Image<std::uint8_t> histeq_reference(const Histeq& /*histeq*/, ImageView<const std::uint8_t> input) {
  std::array<std::uint64_t, 256> cdf = histogram_reference(input);
  std::partial_sum(cdf.begin(), cdf.end(), cdf.begin());
  const std::uint64_t lowest = *std::ranges::find_if(cdf, [](std::uint64_t count) { return count > 0; });
  const std::uint64_t rest = input.size.pixels() - lowest;
  return tabulate<std::uint8_t>(input.size, [&](std::size_t y, std::size_t x) -> std::uint64_t {
    return rest == 0 ? input(y, x) : (510 * (cdf[input(y, x)] - lowest) + rest) / (2 * rest);
  });
}

Algorithm describe_histeq() { return {.posers = {poser<std::uint8_t>(pose_histeq)}}; }

}  // namespace amasia
