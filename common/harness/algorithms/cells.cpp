#include "harness/algorithms/cells.hpp"

#include <algorithm>
#include <map>

#include "harness/algorithms/label.hpp"
#include "harness/algorithms/median.hpp"
#include "harness/algorithms/morphology.hpp"
#include "harness/algorithms/otsu.hpp"

namespace amasia {
namespace {

template <class T>
Problem pose_cells(const Cells& cells, Size size) {
  Problem problem = pose<T>(cells, size, cells_reference<T>);
  problem.least_bytes = static_cast<double>(problem.input.bytes());
  problem.work = {{"memory", (7.0 * sizeof(T) + 10) * static_cast<double>(size.pixels())}};
  problem.passes = 11;
  problem.reference_scratch_bytes = 3 * problem.input.bytes() + 5 * size.pixels();
  return problem;
}

}  // namespace

template <class T>
std::vector<Object> measure_reference(ImageView<const std::uint32_t> labels, ImageView<const T> intensities) {
  std::map<unsigned, Object> found;
  for (unsigned y = 0; y < labels.size.rows; ++y) {
    for (unsigned x = 0; x < labels.size.cols; ++x) {
      const unsigned label = labels(y, x);
      if (label == 0) continue;
      const unsigned level = intensities(y, x);
      Object& object =
          found.try_emplace(label, Object{.label = label, .top = y, .left = x, .min = level}).first->second;
      ++object.area;
      object.left = std::min(object.left, x);
      object.bottom = y + 1;
      object.right = std::max(object.right, x + 1);
      object.row_sum += y;
      object.col_sum += x;
      object.sum += level;
      object.min = std::min(object.min, level);
      object.max = std::max(object.max, level);
    }
  }
  std::vector<Object> table;
  table.reserve(found.size());
  for (const auto& [label, object] : found) table.push_back(object);
  return table;
}

template <class T>
std::vector<Object> cells_reference(const Cells& cells, ImageView<const std::type_identity_t<T>> input) {
  const Image<T> flat =
      morphology_reference<T>({Morphology::tophat, cells.background}, median_reference<T>({cells.aperture}, input));
  return measure_reference<T>(label_reference({.connectivity = 8}, otsu_reference<T>({}, flat)), input);
}

template std::vector<Object> measure_reference(ImageView<const std::uint32_t>, ImageView<const std::uint8_t>);
template std::vector<Object> measure_reference(ImageView<const std::uint32_t>, ImageView<const std::uint16_t>);
template std::vector<Object> cells_reference<std::uint8_t>(const Cells&, ImageView<const std::uint8_t>);
template std::vector<Object> cells_reference<std::uint16_t>(const Cells&, ImageView<const std::uint16_t>);

Algorithm describe_cells() {
  return {.posers = {poser<std::uint16_t>(pose_cells<std::uint16_t>), poser<std::uint8_t>(pose_cells<std::uint8_t>)},
          .default_pattern = "spots"};
}

}  // namespace amasia
