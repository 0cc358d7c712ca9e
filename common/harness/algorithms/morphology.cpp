#include "harness/algorithms/morphology.hpp"

#include <algorithm>
#include <vector>

#include "core/host/parallel_rows.hpp"
#include "harness/algorithms/sample_order.hpp"

namespace amasia {
namespace {

template <class T>
Problem pose_morphology(const Morphology& morphology, Size size) {
  Problem problem = pose<T>(morphology, size, morphology_reference<T>);
  problem.least_bytes = 2.0 * static_cast<double>(problem.input.bytes());
  problem.passes = morphology.operation == Morphology::erode || morphology.operation == Morphology::dilate ? 1 : 2;
  problem.work = {
      {"min_max", 2.0 * std::min(morphology.aperture - 1, 3) * static_cast<double>(problem.passes * size.pixels())}};
  problem.reference_scratch_bytes = 2 * problem.input.bytes();
  return problem;
}

/// A square is its columns side by side. A replicated border adds no new level, so it is cut off.
template <class T, class Choose>
Image<T> choose_in_squares(ImageView<const T> input, int aperture, Choose choose) {
  const auto reach = static_cast<std::size_t>(aperture / 2);
  const std::size_t cols = input.size.cols;
  Image<T> output(input.size);
  for_each_row(input.size, [&](std::size_t y) {
    std::vector<T> columns(input.row(y), input.row(y) + cols);
    for (std::size_t row = y - std::min(y, reach); row <= std::min(y + reach, input.size.rows - 1); ++row)
      std::transform(columns.begin(), columns.end(), input.row(row), columns.begin(), choose);
    T* chosen = &output(y, 0);
    std::ranges::copy(columns, chosen);
    for (std::size_t apart = 1; apart <= std::min(reach, cols - 1); ++apart) {
      std::transform(chosen, chosen + cols - apart, &columns[apart], chosen, choose);
      std::transform(chosen + apart, chosen + cols, columns.data(), chosen + apart, choose);
    }
  });
  return output;
}

}  // namespace

template <class T>
Image<T> morphology_reference(const Morphology& morphology, ImageView<const std::type_identity_t<T>> input) {
  using View = ImageView<const T>;
  const auto eroded = [&](View image) {
    return choose_in_squares(image, morphology.aperture, [](T a, T b) { return kSortsBefore(b, a) ? b : a; });
  };
  const auto dilated = [&](View image) {
    return choose_in_squares(image, morphology.aperture, [](T a, T b) { return kSortsBefore(a, b) ? b : a; });
  };
  const auto less = [](View a, View b) {
    return tabulate<T>(a.size, [&](std::size_t y, std::size_t x) { return a(y, x) - b(y, x); });
  };
  if (morphology.operation == Morphology::erode) return eroded(input);
  if (morphology.operation == Morphology::dilate) return dilated(input);
  if (morphology.operation == Morphology::open) return dilated(eroded(input));
  if (morphology.operation == Morphology::close) return eroded(dilated(input));
  return morphology.operation == Morphology::tophat ? less(input, dilated(eroded(input)))
                                                    : less(eroded(dilated(input)), input);
}

template Image<std::uint8_t> morphology_reference<std::uint8_t>(const Morphology&, ImageView<const std::uint8_t>);
template Image<std::uint16_t> morphology_reference<std::uint16_t>(const Morphology&, ImageView<const std::uint16_t>);
template Image<float> morphology_reference<float>(const Morphology&, ImageView<const float>);

Algorithm describe_morphology() {
  return {.posers = {poser<std::uint8_t>(pose_morphology<std::uint8_t>),
                     poser<std::uint16_t>(pose_morphology<std::uint16_t>), poser<float>(pose_morphology<float>)}};
}

}  // namespace amasia
