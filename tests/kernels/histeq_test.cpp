#include "harness/algorithms/histeq.hpp"

#include <gmock/gmock.h>

#include "harness/inputs/patterns.hpp"
#include "tests/kernels/targets.hpp"
#include "tests/support/images.hpp"

namespace amasia::test {
namespace {

TEST_P(OnEveryTarget, HisteqMatchesTheReference) {
  expect_reference_on_random_cases("histeq", 30, [](std::uint64_t, Size) { return Arguments{}; });
}

TEST_P(OnEveryTarget, HisteqRoundsHalvesUpAndLeavesAConstantImage) {
  EXPECT_EQ(grid_of(apply(Histeq{}, image_of<std::uint8_t>({{0, 1, 2, 2, 2, 2, 2}}))),
            (Levels{{0, 43, 255, 255, 255, 255, 255}}));
  for (const int level : {0, 7, 255}) {
    const Levels constant(33, std::vector(65, level));
    EXPECT_EQ(grid_of(apply(Histeq{}, image_of<std::uint8_t>(constant))), constant);
  }
}

TEST_P(OnEveryTarget, HisteqTakesLargeAndTallImages) {
  expect_reference("histeq", {}, generate_scene({2500, 3001}, 1));
  expect_reference("histeq", {}, generate_noise({600'001, 3}, 1));
}

TEST_P(OnEveryTarget, HistogramCountsEveryImageAfresh) {
  const Size size{67, 131};
  Plan<Histogram> plan(device(), size, {}, variant());
  DeviceImage<std::uint32_t> wider(device(), image_of<std::uint32_t>({std::vector(259, 9)}));
  for (std::uint64_t seed = 0; seed < 2; ++seed) {
    const Image<std::uint8_t> image = generate_scene(size, seed);
    plan.run(DeviceImage<std::uint8_t>(device(), image), wider.view().crop(0, 3, plan.output_size()));
    const auto counts = grid_of<std::uint64_t>(wider.download())[0];
    EXPECT_THAT(std::vector(counts.begin() + 3, counts.end()), testing::ElementsAreArray(histogram_reference(image)));
    EXPECT_EQ(counts[2], 9);
  }
}

// Around the sizes at which a vector or a queue of pixels fills up.
TEST_P(OnEveryTarget, HistogramCountsEveryLevelAtAnyLength) {
  Random random(1);
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    const Size size{random.between(1, 40), random.pick<std::size_t>({64, 1024, 4096}) + random.between(0, 2) - 1};
    const Image<std::uint8_t> image = seed % 3 == 0 ? generate_constant(size, seed) : generate_noise(size, seed);
    EXPECT_THAT(grid_of<std::uint64_t>(apply(Histogram{}, image))[0],
                testing::ElementsAreArray(histogram_reference(image)));
  }
}

TEST_P(OnEveryTarget, HistogramCountsLargeImagesBeyondAFloatsPrecision) {
  const auto image =
      tabulate<std::uint8_t>({4097, 4099}, [](std::size_t y, std::size_t x) { return y == 9 && x < 2 ? 200 : 5; });
  const Image<std::uint32_t> counts = apply(Histogram{}, image);
  EXPECT_EQ(counts(0, 5), 4097 * 4099 - 2);
  EXPECT_EQ(counts(0, 200), 2);
}

}  // namespace
}  // namespace amasia::test
