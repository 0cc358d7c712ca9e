#include "harness/verification.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <vector>

#include "core/parallel_rows.hpp"

namespace amasia {
namespace {

template <class T>
Agreement compare_typed(const Image<T>& got, const Image<T>& expected, double tolerance) {
  const Size size = expected.size();
  if (got.size() != size) throw std::logic_error("compared images differ in size");

  struct RowFaults {
    double max_difference = 0;
    std::size_t count = 0;
    std::size_t first = 0;
  };
  std::vector<RowFaults> rows(size.rows);
  for_each_row(size, [&](std::size_t y) {
    RowFaults row;
    for (std::size_t x = 0; x < size.cols; ++x) {
      double difference = std::abs(static_cast<double>(got(y, x)) - static_cast<double>(expected(y, x)));
      if (std::isnan(difference)) difference = std::numeric_limits<double>::infinity();
      row.max_difference = std::max(row.max_difference, difference);
      if (difference > tolerance && row.count++ == 0) row.first = x;
    }
    rows[y] = row;
  });

  Agreement agreement{.tolerance = tolerance};
  for (std::size_t y = 0; y < size.rows; ++y) {
    if (agreement.holds() && rows[y].count > 0) {
      const std::size_t x = rows[y].first;
      agreement.first_wrong = fmt::format("row {}, column {} is {}, expected {}", y, x, got(y, x), expected(y, x));
    }
    agreement.wrong_pixels += rows[y].count;
    agreement.max_difference = std::max(agreement.max_difference, rows[y].max_difference);
  }
  return agreement;
}

}  // namespace

Agreement compare_images(const AnyImage& got, const AnyImage& expected, double tolerance) {
  return std::visit([&]<class I>(const I& typed) { return compare_typed(std::get<I>(got), typed, tolerance); },
                    expected);
}

std::string describe(const Agreement& agreement) {
  if (!agreement.holds()) {
    return fmt::format("{} {}; {}", agreement.wrong_pixels,
                       agreement.wrong_pixels == 1 ? "pixel differs" : "pixels differ", agreement.first_wrong);
  }
  return agreement.max_difference == 0 ? "exact" : fmt::format("within {:.2g}", agreement.max_difference);
}

}  // namespace amasia
