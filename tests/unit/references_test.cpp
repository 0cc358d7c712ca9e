// The references are pinned by examples small enough to work on paper.

#include <cmath>

#include "algorithms/sobel.hpp"
#include "algorithms/srad.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/images.hpp"

namespace amasia::test {
namespace {

Levels sobel(const Levels& levels) { return grid_of(sobel_reference({}, image_of<std::uint8_t>(levels))); }

TEST(SobelReference, FloorsTheRootAndLeavesTheBorderZero) {
  // gx = 8 and gy = 24, and the root of 640 is 25.3.
  EXPECT_EQ(sobel({{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}), (Levels{{0, 0, 0}, {0, 25, 0}, {0, 0, 0}}));
  EXPECT_EQ(sobel({{9, 200}, {3, 50}}), (Levels{{0, 0}, {0, 0}}));
}

TEST(SobelReference, SaturatesAt255) {
  EXPECT_EQ(sobel({{0, 0, 63, 64}, {0, 0, 63, 64}, {0, 0, 63, 64}})[1], (std::vector{0, 252, 255, 0}));
}

// J = 1, 3 has mean 2 and variance 1, so q0^2 = 1/4. At the right pixel G = 4 and L = -2, so q^2 = (2 - 1/4) / 2.5^2 =
// 0.28 and c = 0.3125 / 0.3425. Both pixels use that c, and move by lambda/4 * c * 2.
TEST(SradReference, MatchesAWorkedIteration) {
  const double moved = 0.125 * (0.3125 / 0.3425) * 2;
  const double level = 255 * std::log(3.0);
  for (const Grid<double>& levels : {Grid<double>{{0, level}}, Grid<double>{{0}, {level}}}) {
    const Image<float> out = srad_reference({.iterations = 1}, image_of<float, double>(levels));
    EXPECT_NEAR(out.data()[0], 255 * std::log(1 + moved), 1e-4);
    EXPECT_NEAR(out.data()[1], 255 * std::log(3 - moved), 1e-4);
  }
}

// With J = 1, 3, 3 and the last two as the region there is no speckle, although the whole image has some.
TEST(SradReference, MeasuresOnlyTheRegion) {
  const Image<float> input = image_of<float>({{0, 200, 200}});
  EXPECT_THAT(grid_of<float>(srad_reference({.roi = Region{0, 0, 1, 2}}, input))[0], testing::ElementsAre(0, 200, 200));
  EXPECT_GT(srad_reference({}, input)(0, 0), 10);
}

TEST(SradParameters, AreRefusedWithTheirRange) {
  const auto posing = [](const Arguments& arguments) {
    return [=] { find_algorithm("srad").configure(arguments).at({8, 9}); };
  };
  EXPECT_THAT(posing({{"lambda", "0"}}), refuses("above 0 and at most 1"));
  EXPECT_THAT(posing({{"lambda", "0,5"}}), refuses("written like 0.5"));
  EXPECT_THAT(posing({{"iterations", "-1"}}), refuses("from 0 to"));
  EXPECT_THAT(posing({{"roi", "0,8,0,3"}}), refuses("R2 <= 7 and C1 <= C2 <= 8"));
  EXPECT_THAT(posing({{"roi", "3,2,0,3"}}), refuses("R1 <= R2"));
  EXPECT_THAT(posing({{"roi", "0,1,2"}}), refuses("four bounds"));
}

TEST(SradParameters, TakePercentagesOfTheLastIndex) {
  const Problem problem = find_algorithm("srad").configure({{"roi", "0%,100%,50%,7"}}).at({8, 9});
  EXPECT_EQ(text_of(problem.parameters, "roi"), "0,7,4,7");
}

}  // namespace
}  // namespace amasia::test
