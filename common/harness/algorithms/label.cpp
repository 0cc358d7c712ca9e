#include "harness/algorithms/label.hpp"

#include <queue>
#include <utility>

#include "core/host/parallel_rows.hpp"

namespace amasia {
namespace {

Problem pose_label(const Label& label, Size size) {
  Problem problem = pose<std::uint8_t>(label, size, label_reference);
  problem.least_bytes = 5.0 * static_cast<double>(size.pixels());
  return problem;
}

}  // namespace

Image<std::uint32_t> label_reference(const Label& label, ImageView<const std::uint8_t> input) {
  const auto [rows, cols] = input.size;
  Image<std::uint32_t> labels = tabulate<std::uint32_t>(input.size, [](std::size_t, std::size_t) { return 0; });
  std::queue<std::pair<std::size_t, std::size_t>> reached;
  std::uint32_t next = 1;
  // A step off the top or the left wraps round to a huge index.
  const auto reach = [&](std::size_t y, std::size_t x) {
    if (y >= input.size.rows || x >= input.size.cols || int{input(y, x)} <= label.threshold || labels(y, x) != 0)
      return;
    labels(y, x) = next;
    reached.emplace(y, x);
  };
  for (std::size_t pixel = 0; pixel < rows * cols; ++pixel) {
    reach(pixel / cols, pixel % cols);
    if (reached.empty()) continue;
    for (; !reached.empty(); reached.pop()) {
      const auto [y, x] = reached.front();
      for (const std::size_t row : {y - 1, y, y + 1}) {
        for (const std::size_t col : {x - 1, x, x + 1}) {
          if (label.connectivity == 8 || row == y || col == x) reach(row, col);
        }
      }
    }
    ++next;
  }
  return labels;
}

Algorithm describe_label() {
  return {.bound = "atomics, latency and irregular access",
          .posers = {poser<std::uint8_t>(pose_label)},
          .default_pattern = "mask"};
}

}  // namespace amasia
