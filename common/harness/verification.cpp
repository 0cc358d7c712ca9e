#include "harness/verification.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/host/parallel_rows.hpp"
#include "core/operations/measure.hpp"

namespace amasia {
namespace {

struct Faults {
  double max_difference = 0;
  std::size_t count = 0;
  std::size_t first = 0;
};

template <class Got, class T>
Faults faults_between(const Got* got, const T* expected, std::size_t begin, std::size_t end, std::size_t frame_pixels,
                      const std::vector<double>& tolerances) {
  Faults faults;
  if constexpr (std::is_same_v<Got, T>) {
    if (std::equal(got + begin, got + end, expected + begin)) return faults;
  }
  double tolerance = 0;
  for (std::size_t i = begin, next_frame = begin; i < end; ++i) {
    if (i == next_frame) {
      tolerance = tolerances[i / frame_pixels % tolerances.size()];
      next_frame = (i / frame_pixels + 1) * frame_pixels;
    }
    double difference = std::abs(static_cast<double>(got[i]) - static_cast<double>(expected[i]));
    if (std::isnan(difference)) difference = std::numeric_limits<double>::infinity();
    faults.max_difference = std::max(faults.max_difference, difference);
    if (difference > tolerance && faults.count++ == 0) faults.first = i;
  }
  return faults;
}

std::string position_of(std::size_t pixel, BatchSize size) {
  const std::size_t in_frame = pixel % size.frame.pixels();
  return fmt::format("{}row {}, column {}",
                     size.frames > 1 ? fmt::format("frame {}, ", pixel / size.frame.pixels()) : "",
                     in_frame / size.frame.cols, in_frame % size.frame.cols);
}

template <class Got, class T>
Agreement compare_typed(const Got* got, BatchView<const T> expected, const std::vector<double>& tolerances) {
  constexpr std::size_t kPiece = 1 << 16;
  const std::size_t pixels = expected.size.pixels();
  std::vector<Faults> pieces(ceil_div(pixels, kPiece));
  for_each_piece(pixels, kPiece, [&](std::size_t first, std::size_t count) {
    pieces[first / kPiece] =
        faults_between(got, expected.data, first, first + count, expected.size.frame.pixels(), tolerances);
  });

  Agreement agreement{.tolerance = std::ranges::max(tolerances)};
  for (const auto& [max_difference, count, first] : pieces) {
    if (agreement.holds() && count > 0) {
      agreement.first_wrong =
          fmt::format("{} is {}, expected {}", position_of(first, expected.size), got[first], expected.data[first]);
    }
    agreement.wrong_pixels += count;
    agreement.max_difference = std::max(agreement.max_difference, max_difference);
  }
  return agreement;
}

constexpr std::string_view kObjectWord = "object ";

std::string difference_between(const Object& got, const Object& expected) {
  for (const ObjectColumn& column : kObjectColumns) {
    if (column.text_of(got) != column.text_of(expected))
      return fmt::format("has {} {}, expected {}", column.name, column.text_of(got), column.text_of(expected));
  }
  return "has other sums";
}

Agreement compare_tables(std::span<const Object> got, std::span<const Object> expected) {
  const auto [fewer, more] = std::minmax({got.size(), expected.size()});
  Agreement agreement;
  for (std::size_t i = 0; i < fewer; ++i) {
    if (got[i] == expected[i] || agreement.wrong_pixels++ > 0) continue;
    agreement.first_wrong = fmt::format("{}{} {}", kObjectWord, i, difference_between(got[i], expected[i]));
  }
  if (agreement.holds() && fewer < more)
    agreement.first_wrong =
        fmt::format("{}{} is {}", kObjectWord, fewer, got.size() == fewer ? "missing" : "one too many");
  agreement.wrong_pixels += more - fewer;
  agreement.max_difference = agreement.holds() ? 0 : std::numeric_limits<double>::infinity();
  return agreement;
}

}  // namespace

Agreement compare_images(const AnyImage& got, const AnyImage& expected, double tolerance) {
  return compare_images(got, expected, std::vector{tolerance});
}

Agreement compare_images(const AnyImage& got, const AnyImage& expected, const std::vector<double>& tolerances) {
  if (got.shape().is_table()) return compare_tables(got.objects(), expected.objects());
  if (got.shape().batch_size() != expected.shape().batch_size())
    throw std::logic_error("compared images differ in size");
  return got.visit(
      [&](auto own) { return expected.visit([&](auto right) { return compare_typed(own.data, right, tolerances); }); });
}

std::string describe(const Agreement& agreement) {
  if (!agreement.holds()) {
    return fmt::format("{} {}{}; {}", agreement.wrong_pixels,
                       agreement.first_wrong.starts_with(kObjectWord) ? "object" : "pixel",
                       agreement.wrong_pixels == 1 ? " differs" : "s differ", agreement.first_wrong);
  }
  return (agreement.max_difference == 0 ? "exact" : fmt::format("within {:.2g}", agreement.max_difference)) +
         (agreement.legs > 0 ? fmt::format(" in {} legs", agreement.legs) : "");
}

}  // namespace amasia
