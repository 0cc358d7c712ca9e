#include "harness/algorithms/srad.hpp"

#include <fmt/format.h>

#include "harness/inputs/source.hpp"
#include "tests/kernels/targets.hpp"
#include "tests/support/images.hpp"

namespace amasia::test {
namespace {

Image<float> speckle(Size size) { return std::get<Image<float>>(load({.pattern = "speckle"}, size, true)); }

TEST_P(OnEveryTarget, SradMatchesTheReference) {
  expect_reference_on_random_cases("srad", 30, [](std::uint64_t seed, Size size) {
    Random random(seed);
    Arguments arguments = {{"iterations", std::to_string(random.between(0, 5))},
                           {"lambda", random.pick({"0.1", "0.5", "1"})}};
    if (random.one_in(2)) {
      const std::size_t top = random.between(0, size.rows - 1);
      const std::size_t left = random.between(0, size.cols - 1);
      const std::size_t bottom = random.between(top, size.rows - 1);
      arguments["roi"] = fmt::format("{},{},{},{}", top, bottom, left, random.between(left, size.cols - 1));
    }
    return arguments;
  });
}

TEST_P(OnEveryTarget, SradStaysAccurateOverManyIterations) {
  expect_reference("srad", {{"roi", "40%,48%,40%,48%"}}, speckle({150, 170}));
}

TEST_P(OnEveryTarget, SradKeepsTheVarianceOfANearlyFlatRegion) {
  const auto faint = [](std::size_t y, std::size_t x) { return y + x == 0 ? 0 : 250 + (y * 7 + x * x) % 3; };
  expect_reference("srad", {{"iterations", "3"}, {"lambda", "1"}}, tabulate<float>({900, 1100}, faint));
}

TEST_P(OnEveryTarget, SradChangesNothingIfTheRegionIsConstant) {
  const auto half_flat = [](std::size_t y, std::size_t x) { return x < 20 ? 77 : (y * 31 + x * x) % 256; };
  const Image<float> input = tabulate<float>({40, 50}, half_flat);
  EXPECT_EQ(grid_of<float>(apply(Srad{.iterations = 9, .roi = Region{3, 30, 2, 19}}, input)),
            grid_of<float>(apply(Srad{.iterations = 0}, input)));
}

TEST_P(OnEveryTarget, SradGivesTheSameBitsEveryTime) {
  const Image<float> input = speckle({301, 523});
  EXPECT_EQ(grid_of<float>(apply(Srad{.iterations = 10}, input)), grid_of<float>(apply(Srad{.iterations = 10}, input)));
}

TEST_P(OnEveryTarget, SradTakesLargeAndTallImages) {
  expect_reference("srad", {{"iterations", "2"}}, speckle({2050, 2047}));
  expect_reference("srad", {{"iterations", "2"}}, speckle({600'001, 3}));
}

}  // namespace
}  // namespace amasia::test
