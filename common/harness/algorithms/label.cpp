#include "harness/algorithms/label.hpp"

#include <queue>
#include <utility>

#include "core/host/parallel_rows.hpp"

namespace amasia {
namespace {

template <class T>
Problem pose_label(const Label& label, Size size) {
  Problem problem = pose<T>(label, size, label_reference<T>);
  problem.least_bytes = (4.0 + sizeof(T)) * static_cast<double>(size.pixels());
  problem.passes = 4;
  return problem;
}

}  // namespace

template <class T>
Image<std::uint32_t> label_reference(const Label& label, ImageView<const std::type_identity_t<T>> input) {
  const auto [rows, cols] = input.size;
  Image<std::uint32_t> labels = tabulate<std::uint32_t>(input.size, [](std::size_t, std::size_t) { return 0; });
  std::queue<std::pair<std::size_t, std::size_t>> reached;
  std::uint32_t next = 1;
  // A step off the top or the left wraps round to a huge index.
  const auto reach = [&](std::size_t y, std::size_t x) {
    if (y >= input.size.rows || x >= input.size.cols || !(input(y, x) > label.threshold.value) || labels(y, x) != 0)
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

template Image<std::uint32_t> label_reference<std::uint8_t>(const Label&, ImageView<const std::uint8_t>);
template Image<std::uint32_t> label_reference<std::uint16_t>(const Label&, ImageView<const std::uint16_t>);
template Image<std::uint32_t> label_reference<float>(const Label&, ImageView<const float>);

Algorithm describe_label() {
  return {.posers = {poser<std::uint8_t>(pose_label<std::uint8_t>), poser<std::uint16_t>(pose_label<std::uint16_t>),
                     poser<float>(pose_label<float>)},
          .default_pattern = "mask"};
}

}  // namespace amasia
