// The references that find and measure objects, pinned by examples small enough to work on paper.

#include "harness/algorithms/cells.hpp"
#include "harness/algorithms/morphology.hpp"
#include "harness/algorithms/otsu.hpp"
#include "harness/algorithms/replicated.hpp"
#include "harness/inputs/source.hpp"
#include "harness/verification.hpp"
#include "tests/support/images.hpp"

namespace amasia::test {
namespace {

TEST(MorphologyReference, GivesEachOperationOfARow) {
  const auto row = [](Morphology::Operation operation, int aperture = 3) {
    return grid_of(
        morphology_reference({operation, aperture}, image_of<std::uint8_t>({{5, 9, 5, 5, 7, 7, 7, 2, 7}})))[0];
  };
  using Row = std::vector<int>;
  EXPECT_EQ(row(Morphology::erode), (Row{5, 5, 5, 5, 5, 7, 2, 2, 2}));
  EXPECT_EQ(row(Morphology::dilate), (Row{9, 9, 9, 7, 7, 7, 7, 7, 7}));
  EXPECT_EQ(row(Morphology::open), (Row{5, 5, 5, 5, 7, 7, 7, 2, 2}));
  EXPECT_EQ(row(Morphology::close), (Row{9, 9, 7, 7, 7, 7, 7, 7, 7}));
  EXPECT_EQ(row(Morphology::tophat), (Row{0, 4, 0, 0, 0, 0, 0, 0, 5}));
  EXPECT_EQ(row(Morphology::blackhat), (Row{4, 0, 2, 2, 0, 0, 0, 5, 0}));
  EXPECT_EQ(row(Morphology::tophat, 1), Row(9, 0));
  EXPECT_EQ(row(Morphology::erode, 255), Row(9, 2));
}

TEST(MorphologyReference, IsTheLeastOfEachWholeSquare) {
  const Image<std::uint8_t> image = generate_scene({23, 31}, 1);
  for (const int reach : {1, 4, 13}) {
    const auto least = [&](std::size_t y, std::size_t x) {
      std::uint8_t level = 255;
      for (int dy = -reach; dy <= reach; ++dy) {
        for (int dx = -reach; dx <= reach; ++dx) level = std::min(level, replicated(image.view(), y, x, dy, dx));
      }
      return level;
    };
    EXPECT_EQ(grid_of(morphology_reference({Morphology::erode, 2 * reach + 1}, image)),
              grid_of(tabulate<std::uint8_t>(image.size(), least)));
  }
}

TEST(OtsuReference, TakesTheLowestOfTheBestSplits) {
  const auto mask = [](const Levels& levels) { return grid_of(otsu_reference({}, image_of<std::uint8_t>(levels))); };
  // The merits of 1, 2 and 8 are 16^2 / 3, 28^2 / 4 and 16^2 / 3.
  EXPECT_EQ(mask({{1, 2, 8, 9}}), (Levels{{0, 0, 255, 255}}));
  EXPECT_EQ(mask({{0, 1, 2}}), (Levels{{0, 255, 255}}));
  EXPECT_EQ(mask({{7, 7}}), (Levels{{0, 0}}));
  EXPECT_EQ(otsu_level(std::vector<std::uint32_t>{0, 0, 0, 5}), 3);
}

TEST(MeasureReference, SumsEachLabelInOrder) {
  const auto objects = measure_reference<std::uint8_t>(image_of<std::uint32_t>({{0, 8, 0}, {3, 0, 8}, {8, 0, 0}}),
                                                       image_of<std::uint8_t>({{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}));
  ASSERT_EQ(objects,
            (std::vector<Object>{{0, 3, 1, 1, 0, 2, 1, 1, 0, 4, 4, 4}, {0, 8, 3, 0, 0, 3, 3, 3, 3, 15, 2, 7}}));
  EXPECT_EQ((std::array{objects[1].row(), objects[1].col(), objects[1].mean()}), (std::array{1.0, 1.0, 5.0}));
}

// The median takes away the hot pixel and the square's corners. The slope rises higher than the square.
TEST(CellsReference, FindsASquareOnASlope) {
  const auto level = [](std::size_t y, std::size_t x) {
    if (y == 1 && x == 20) return std::size_t{60000};
    return 10 * x + (y >= 4 && y < 8 && x >= 10 && x < 14 ? 400 : 0);
  };
  EXPECT_EQ(cells_reference({.background = 7}, tabulate<std::uint16_t>({12, 90}, level)),
            (std::vector<Object>{{0, 1, 12, 4, 10, 8, 14, 66, 138, 6180, 500, 530}}));
}

TEST(SpotsPattern, HasAFewThousandCellsInTwelveBits) {
  const Image<std::uint16_t> spots = generate_spots({2048, 2048}, 1);
  EXPECT_THAT(cells_reference({}, spots).size(), testing::AllOf(testing::Gt(3000), testing::Lt(4000)));
  EXPECT_THAT(std::ranges::max(std::span(spots.data(), spots.size().pixels())),
              testing::AllOf(testing::Gt(2047), testing::Lt(4096)));
}

TEST(Tables, DifferByTheirFirstWrongObject) {
  const std::vector<Object> right = {{.label = 1, .area = 4}, {.label = 2, .area = 5}};
  const auto verdict = [&](const std::vector<Object>& got) { return describe(compare_images(got, right, 0)); };
  EXPECT_EQ(verdict(right), "exact");
  EXPECT_EQ(verdict({right[0], {.label = 2, .area = 6}}), "1 object differs; object 1 has area 6, expected 5");
  EXPECT_EQ(verdict({}), "2 objects differ; object 0 is missing");
  EXPECT_EQ(verdict({right[0], right[1], right[1]}), "1 object differs; object 2 is one too many");
}

}  // namespace
}  // namespace amasia::test
