// How GPU kernels divide their work, which needs no GPU to check.

#include <algorithm>
#include <limits>

#include "core/planning/strips.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/images.hpp"

namespace amasia::test {
namespace {

TEST(Work, DivisorIsExactOnBothSidesOfAnyMultiple) {
  constexpr std::uint32_t kLargest = std::numeric_limits<std::uint32_t>::max() - 1;
  Random random(1);
  for (int round = 0; round < 20'000; ++round) {
    const auto by = static_cast<std::uint32_t>(random.between(1, kLargest >> random.between(0, 30)));
    const auto multiple = static_cast<std::uint32_t>(by * random.between(1, kLargest / by));
    for (const std::uint32_t dividend : {0U, multiple - 1, multiple, kLargest}) {
      const auto [quotient, remainder] = divide(dividend, divisor_of(by));
      ASSERT_EQ(std::pair(quotient, remainder), std::pair(dividend / by, dividend % by)) << dividend << " / " << by;
    }
  }
}

TEST(Work, StripsCoverEveryPixelOfABatchOnce) {
  Random random(2);
  for (int round = 0; round < 100; ++round) {
    const BatchSize size(random.between(1, 4), {random.between(1, 40), random.between(1, 700)});
    const StripShape shape{random.pick({1, 4, 16}), 2, random.pick({8, kAnyHeight}), random.pick({1, 4})};
    const Strips strips = quickest_strips(size, shape, random.between(1, 3000));
    ASSERT_LE(strips.rows, shape.tallest);
    ASSERT_EQ(strips.rows % shape.multiple, 0);

    const auto rows = static_cast<int>(size.frame.rows);
    const auto cols = static_cast<int>(size.frame.cols);
    std::vector<int> visits(size.pixels());
    // A launch is whole groups, so some threads have a number past the last.
    for (std::uint32_t strip = 0; strip < strips.count + 50; ++strip) {
      const auto [frame, top, left] = corner_of(strips, strip);
      for (int y = top; y < std::min(top + strips.rows, rows); ++y) {
        for (int x = left; x < std::min(left + strips.cols, cols); ++x) {
          ++visits.at(frame * size.frame.pixels() + static_cast<std::size_t>(y * cols + x));
        }
      }
    }
    ASSERT_TRUE(std::ranges::all_of(visits, [](int count) { return count == 1; })) << "round " << round;
  }
}

TEST(Work, TooManyPiecesForOneLaunchAreRefused) {
  EXPECT_THAT([] { cut_into_strips({1 << 24, {1024, 1024}}, 16, 8); }, refuses("use fewer frames"));
}

}  // namespace
}  // namespace amasia::test
