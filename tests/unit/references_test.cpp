// The references are pinned by examples small enough to work on paper.

#include <cmath>
#include <map>
#include <set>

#include "core/kernels/histeq_math.hpp"
#include "harness/algorithms/bilateral.hpp"
#include "harness/algorithms/canny.hpp"
#include "harness/algorithms/downsample.hpp"
#include "harness/algorithms/histeq.hpp"
#include "harness/algorithms/label.hpp"
#include "harness/algorithms/median.hpp"
#include "harness/algorithms/sobel.hpp"
#include "harness/algorithms/srad.hpp"
#include "harness/inputs/patterns.hpp"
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
    return [=] { return find_algorithm("srad").configure(arguments).at({8, 9}); };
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

TEST(HisteqReference, MatchesWorkedExamples) {
  const auto histeq = [](const Levels& levels) {
    return grid_of(histeq_reference({}, image_of<std::uint8_t>(levels)));
  };
  EXPECT_EQ(histeq({{10, 10, 10, 20}}), (Levels{{0, 0, 0, 255}}));
  EXPECT_EQ(histeq({{5, 6}, {7, 8}}), (Levels{{0, 85}, {170, 255}}));
  EXPECT_EQ(histeq({{0, 1, 2}}), (Levels{{0, 128, 255}})) << "127.5 rounds up";
  EXPECT_EQ(histeq({{7, 7}}), (Levels{{7, 7}}));
}

TEST(HisteqTable, IsExactPast2To31Pixels) {
  EXPECT_EQ(equalized(9, 2'147'483'648U, 1, 4'294'967'295U), 128);
  EXPECT_EQ(equalized(9, 2'147'483'647U, 1, 4'294'967'295U), 127);
}

// In a single row the vertical pass changes nothing, so a white pixel leaves 255/256 of each weight.
TEST(DownsampleReference, HasTheStatedWeights) {
  Levels impulse = {std::vector(15, 0)};
  impulse[0][7] = 255;
  const Image<std::uint8_t> input = image_of<std::uint8_t>(impulse);
  EXPECT_EQ(grid_of(downsample_reference<std::uint8_t>({1, 2}, input)),
            (Levels{{0, 1, 2, 7, 16, 31, 45, 52, 45, 31, 16, 7, 2, 1, 0}}));
  EXPECT_EQ(grid_of(downsample_reference<std::uint8_t>({}, input)), (Levels{{0, 2, 16, 45, 45, 16, 2, 0}}));
}

// Sigma 1/4 has three taps, in the ratio e^-8 : 1 : e^-8.
TEST(DownsampleReference, ReplicatesTheBorder) {
  const double side = std::exp(-8) / (1 + 2 * std::exp(-8));
  const Image<float> out = downsample_reference<float>({1, 0.25}, image_of<float>({{200, 0}}));
  EXPECT_NEAR(out(0, 0), 200 * (1 - side), 1e-4);
  EXPECT_NEAR(out(0, 1), 200 * side, 1e-7);
  EXPECT_EQ(grid_of(downsample_reference<float>({2, 0}, image_of<float>({{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}))),
            (Levels{{1, 3}, {7, 9}}));
}

// In a single row, a step of height h has the gradient 4 h at aperture 3, 48 h at 5 and 640 h / 16 at 7.
TEST(CannyReference, NeedsAMagnitudeAboveTheHighThreshold) {
  const Image<std::uint8_t> step = image_of<std::uint8_t>({{0, 0, 0, 0, 10, 10, 10, 10}});
  for (const auto& [aperture, magnitude] : {std::pair{3, 40.0}, {5, 480.0}, {7, 6400.0}}) {
    for (const bool l2 : {false, true}) {
      EXPECT_EQ(grid_of(canny_reference({magnitude - 0.5, 1, aperture, l2}, step)),
                (Levels{{0, 0, 0, 255, 0, 0, 0, 0}}));
      EXPECT_EQ(grid_of(canny_reference({1, magnitude, aperture, l2}, step)), Levels{std::vector(8, 0)});
    }
  }
}

TEST(CannyReference, KeepsOnlyTheWeakPixelsThatTouchAStrongOne) {
  const auto gx = image_of<std::int16_t>({{200, 0, 0, 0, 60}, {0, 60, 0, 0, 60}, {0, 0, 60, 0, 0}, {0, 0, 50, 0, 0}});
  const auto gy = image_of<std::int16_t>(Levels(4, std::vector(5, 0)));
  EXPECT_EQ(grid_of(canny_from_gradients_reference({}, gx, gy)),
            (Levels{{255, 0, 0, 0, 0}, {0, 255, 0, 0, 0}, {0, 0, 255, 0, 0}, {0, 0, 0, 0, 0}}));
}

TEST(CannyReference, MarksAPhotographsShareOfTheScene) {
  const Image<std::uint8_t> edges = canny_reference({}, generate_scene({1000, 1000}, kDefaultSeed));
  EXPECT_THAT(std::count(edges.data(), edges.data() + 1'000'000, 255),
              testing::AllOf(testing::Ge(50'000), testing::Le(150'000)));
}

TEST(Parameters, AreRefusedWithTheirRange) {
  const auto configuring = [](const char* algorithm, const Arguments& arguments) {
    return [=] { return find_algorithm(algorithm).configure(arguments); };
  };
  EXPECT_THAT(configuring("downsample", {{"factor", "33"}}), refuses("from 1 to 32"));
  EXPECT_THAT(configuring("downsample", {{"sigma", "-1"}}), refuses("from 0 to 32"));
  EXPECT_THAT(configuring("downsample", {{"type", "u32"}}), refuses("u8 or u16 or f32"));
  EXPECT_THAT(configuring("canny", {{"aperture", "4"}}), refuses("3, 5 or 7"));
  EXPECT_THAT(configuring("canny", {{"high", "-2"}}), refuses("at least 0"));
  EXPECT_THAT([] { AnyOperation(Downsample<float>{0}).check(); }, refuses("from 1 to 32"));
  EXPECT_THAT([] { AnyOperation(CannyFromGradients{std::nan("")}).check(); }, refuses("finite"));
}

// At the top left, the square holds 1 four times, 2 and 4 twice, and 5 once.
TEST(MedianReference, ReplicatesTheBorder) {
  const auto image = image_of<std::uint8_t>({{1, 2, 3}, {4, 5, 6}, {7, 8, 9}});
  EXPECT_EQ(grid_of(median_reference({3}, image)), (Levels{{2, 3, 3}, {4, 5, 6}, {7, 7, 8}}));
}

TEST(MedianReference, RemovesLinesUpToHalfItsAperture) {
  const auto lines = image_of<std::uint8_t>({{0, 0, 0, 9, 0, 0, 0, 9, 9, 0, 0, 0, 9, 9, 9, 0, 0, 0, 0}});
  EXPECT_EQ(grid_of(median_reference({3}, lines)), (Levels{{0, 0, 0, 0, 0, 0, 0, 9, 9, 0, 0, 0, 9, 9, 9, 0, 0, 0, 0}}));
  EXPECT_EQ(grid_of(median_reference({5}, lines)), (Levels{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 9, 9, 9, 0, 0, 0, 0}}));
  EXPECT_EQ(grid_of(median_reference({7}, lines)), (Levels{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 9, 9, 0, 0, 0, 0, 0, 0, 0}}));
}

// The left pixel has itself, three copies of itself at distance 1, and a neighbour one sigma away in both respects.
TEST(BilateralReference, WeighsByDistanceAndDifference) {
  const Image<float> smooth = bilateral_reference<std::uint8_t>({1, 1, 10}, image_of<std::uint8_t>({{0, 10}}));
  const double left = 10 * std::exp(-1) / (1 + 3 * std::exp(-0.5) + std::exp(-1));
  EXPECT_NEAR(smooth(0, 0), left, 1e-6);
  EXPECT_NEAR(smooth(0, 1), 10 - left, 1e-6);
}

// A disc of radius 2 has 13 pixels. It holds (1, 1) and (0, 2), but not (1, 2).
TEST(BilateralReference, IsTheMeanOfADiscAtHugeSigmasAndACopyAtTinyOnes) {
  const auto spot = tabulate<float>({5, 5}, [](std::size_t y, std::size_t x) { return y == 2 && x == 2 ? 13 : 0; });
  EXPECT_EQ(grid_of(bilateral_reference<float>({2, 1e300, 1e300}, spot)),
            (Levels{{0, 0, 1, 0, 0}, {0, 1, 1, 1, 0}, {1, 1, 1, 1, 1}, {0, 1, 1, 1, 0}, {0, 0, 1, 0, 0}}));
  EXPECT_EQ(grid_of(bilateral_reference<float>({2, 1e-300, 30}, spot)), grid_of(spot));
  EXPECT_EQ(grid_of(bilateral_reference<float>({2, 3, 1e-300}, spot)), grid_of(spot));
}

TEST(LabelReference, NumbersComponentsByTheirFirstPixels) {
  const auto image = image_of<std::uint8_t>({{0, 0, 0, 9, 0, 9}, {9, 0, 9, 0, 0, 9}, {5, 0, 9, 9, 0, 0}});
  EXPECT_EQ(grid_of(label_reference({}, image)), (Levels{{0, 0, 0, 1, 0, 2}, {3, 0, 1, 0, 0, 2}, {3, 0, 1, 1, 0, 0}}));
  EXPECT_EQ(grid_of(label_reference({5, 4}, image)),
            (Levels{{0, 0, 0, 1, 0, 2}, {3, 0, 4, 0, 0, 2}, {0, 0, 4, 4, 0, 0}}));
}

TEST(MaskPattern, HasTwoLevelsInBlobsOfAllSizes) {
  const Image<std::uint8_t> mask = generate_mask({700, 700}, 1);
  const std::array<std::uint64_t, 256> counts = histogram_reference(mask);
  EXPECT_EQ(counts[0] + counts[255], mask.size().pixels());
  const Image<std::uint32_t> labels = label_reference({}, mask);
  std::map<std::uint32_t, unsigned> areas;
  for (const std::uint32_t label : std::span(labels.data(), labels.size().pixels())) ++areas[label];
  areas.erase(0);
  std::set<int> digits;
  for (const auto& [label, area] : areas) digits.insert(static_cast<int>(std::log10(area)) + 1);
  EXPECT_THAT(digits, testing::IsSupersetOf({1, 2, 3, 4}));
  EXPECT_GE(*digits.rbegin(), 5);
}

TEST(Parameters, OfTheMedianTheBilateralFilterAndLabellingHaveRanges) {
  const auto check_parameters = [](const AnyOperation& operation) { operation.check(); };
  for (const int aperture : {1, 4, 103})
    EXPECT_THAT([=] { check_parameters(Median{aperture}); }, refuses("an odd number from 3 to 101"));
  for (const int radius : {0, 16}) EXPECT_THAT([=] { check_parameters(Bilateral<float>{radius}); }, refuses("1 to 15"));
  for (const double sigma : {0.0, -1.0, HUGE_VAL, std::nan("")}) {
    EXPECT_THAT([=] { check_parameters(Bilateral<float>{.sigma_space = sigma}); }, refuses("sigma_space"));
    EXPECT_THAT([=] { check_parameters(Bilateral<std::uint8_t>{.sigma_range = sigma}); }, refuses("sigma_range"));
  }
  for (const int threshold : {-1, 256}) EXPECT_THAT([=] { check_parameters(Label{threshold}); }, refuses("0 to 255"));
  EXPECT_THAT([=] { check_parameters(Label{.connectivity = 6}); }, refuses("4 or 8"));
}

}  // namespace
}  // namespace amasia::test
