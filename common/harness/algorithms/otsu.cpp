#include "harness/algorithms/otsu.hpp"

#include <vector>

#include "core/host/parallel_rows.hpp"

namespace amasia {
namespace {

__extension__ using Wide = unsigned __int128;

/// A square over a number, as a whole part and a proper fraction. The square itself could have 156 bits.
struct Merit {
  Wide whole = 0;
  Wide numerator = 0;
  Wide denominator = 1;

  static Merit of(Wide root, Wide divisor) {
    const Wide rest = root % divisor;
    return {root / divisor * (root + rest) + rest * rest / divisor, rest * rest % divisor, divisor};
  }

  [[nodiscard]] bool exceeds(const Merit& other) const {
    return whole != other.whole ? whole > other.whole : numerator * other.denominator > other.numerator * denominator;
  }
};

template <class T>
Problem pose_otsu(const Otsu& otsu, Size size) {
  Problem problem = pose<T>(otsu, size, otsu_reference<T>);
  problem.least_bytes = (2.0 * sizeof(T) + 1) * static_cast<double>(size.pixels());
  problem.work = {{"atomic", size.pixels()}};
  problem.passes = 3;
  return problem;
}

}  // namespace

unsigned otsu_level(std::span<const std::uint32_t> counts) {
  Wide pixels = 0;
  Wide total = 0;
  for (unsigned level = 0; level < counts.size(); ++level) {
    pixels += counts[level];
    total += Wide{level} * counts[level];
  }
  auto best = static_cast<unsigned>(total / std::max<Wide>(pixels, 1));
  Merit highest;
  Wide below = 0;
  Wide sum = 0;
  for (unsigned level = 0; level < counts.size(); ++level) {
    below += counts[level];
    sum += Wide{level} * counts[level];
    if (counts[level] == 0 || below == pixels) continue;
    if (const Merit merit = Merit::of(total * below - sum * pixels, below * (pixels - below)); merit.exceeds(highest)) {
      highest = merit;
      best = level;
    }
  }
  return best;
}

template <class T>
Image<std::uint8_t> otsu_reference(const Otsu& /*otsu*/, ImageView<const std::type_identity_t<T>> input) {
  std::vector<std::uint32_t> counts(std::size_t{1} << 8 * sizeof(T));
  for (std::size_t y = 0; y < input.size.rows; ++y) {
    for (const T level : std::span(input.row(y), input.size.cols)) ++counts[level];
  }
  return tabulate<std::uint8_t>(input.size, [&, level = otsu_level(counts)](std::size_t y, std::size_t x) {
    return input(y, x) > level ? 255 : 0;
  });
}

template Image<std::uint8_t> otsu_reference<std::uint8_t>(const Otsu&, ImageView<const std::uint8_t>);
template Image<std::uint8_t> otsu_reference<std::uint16_t>(const Otsu&, ImageView<const std::uint16_t>);

Algorithm describe_otsu() {
  return {.posers = {poser<std::uint8_t>(pose_otsu<std::uint8_t>), poser<std::uint16_t>(pose_otsu<std::uint16_t>)}};
}

}  // namespace amasia
