#include "harness/algorithms/srad.hpp"

#include <fmt/format.h>

#include "harness/inputs/source.hpp"
#include "tests/kernels/batch_check.hpp"
#include "tests/kernels/targets.hpp"
#include "tests/support/images.hpp"

namespace amasia::test {
namespace {

Image<float> speckle(Size size) {
  const Image<std::uint8_t> levels = find_pattern("speckle").generate(size, kDefaultSeed);
  return tabulate<float>(size, [&](std::size_t y, std::size_t x) { return levels(y, x); });
}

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
  expect_reference("srad", {{"iterations", "9"}, {"roi", "3,30,2,19"}}, tabulate<float>(input.size(), half_flat));
  EXPECT_EQ(grid_of<float>(apply(Srad{.iterations = 9, .roi = Region{3, 30, 2, 19}}, input)),
            grid_of<float>(apply(Srad{.iterations = 0}, input)));
}

TEST_P(OnEveryTarget, SradGivesTheSameBitsEveryTime) {
  const Image<float> input = speckle({301, 523});
  EXPECT_EQ(grid_of<float>(apply(Srad{.iterations = 10}, input)), grid_of<float>(apply(Srad{.iterations = 10}, input)));
}

TEST_P(OnEveryTarget, SradTurnsOnlyAFrameWithABadLevelIntoNaN) {
  Random random(1);
  // The bad pixel may be far from the region, and there may be no iteration to spread it.
  for (const Srad& srad : {Srad{.iterations = 0}, Srad{.iterations = 1}, Srad{4, 0.5, Region{1, 2, 1, 3}}}) {
    for (const BatchSize size : {BatchSize({70, 300}), BatchSize(9, {5, 7}), BatchSize(3, {67, 131})}) {
      BatchCheck check(device(), variant(), srad, size);
      const std::size_t last = size.frame.pixels() - 1;
      for (const float level : {NAN, INFINITY, -INFINITY, 10901.0F, -9001.0F, 65535.0F}) {
        SCOPED_TRACE(testing::Message() << level << " at " << srad.iterations << " iterations");
        std::vector frames = unlike_frames<float>(size.frame, size.frames);
        frames[random.between(0, size.frames - 1)].data()[random.pick({0UL, last, random.between(0, last)})] = level;
        check.run(frames, random.pick({packed, aligned}));
      }
      check.run(unlike_frames<float>(size.frame, size.frames));
    }
  }
}

std::vector<Image<float>> noise_between(Size size, float least, float most) {
  const Image<std::uint8_t> noise = generate_noise(size, 1);
  std::vector<Image<float>> frames;
  frames.push_back(tabulate<float>(size, [&](std::size_t y, std::size_t x) {
    return least + (most - least) * (static_cast<float>(noise(y, x)) / 255);
  }));
  return frames;
}

TEST_P(OnEveryTarget, SradTakesLevelsOfTenAndTwelveBits) {
  const Size size{61, 83};
  for (const Srad& srad : {Srad{.iterations = 0}, Srad{.iterations = 3}, Srad{3, 0.5, Region{20, 25, 30, 37}}}) {
    BatchCheck check(device(), variant(), srad, size);
    for (const auto& [least, most] : {std::pair(0.0F, 1023.0F),
                                      {0.0F, 4095.0F},
                                      {-2048.0F, 2047.0F},
                                      {7000.0F, 8000.0F},
                                      {-8000.0F, -7000.0F},
                                      {-9000.0F, -8900.0F}}) {
      SCOPED_TRACE(testing::Message() << least << " to " << most << " at " << srad.iterations << " iterations");
      check.run(noise_between(size, least, most));
    }
  }
}

// A large region's float sums may overflow here. The coefficient's denominator must not, for c would then be 0.
TEST_P(OnEveryTarget, SradIsRightOrAllNaNAtTheEndOfItsRange) {
  const Srad srad{.iterations = 2};
  for (const Size size : {Size{2, 3}, Size{150, 170}}) {
    for (const float least : {8000.0F, 10000.0F, 10800.0F}) {
      const std::vector input = noise_between(size, least, 10900);
      const Image<float> output = apply(srad, input[0]);
      const Image<float> right = srad_reference(srad, input[0]);
      const bool overflowed = size.pixels() > 6 && std::isnan(output(0, 0));
      for (std::size_t i = 0; i < size.pixels(); ++i) {
        ASSERT_TRUE(agrees(srad, output.data()[i], overflowed ? NAN : right.data()[i]))
            << "from " << least << ", pixel " << i << " is " << output.data()[i] << " for " << right.data()[i];
      }
    }
  }
}

TEST_P(OnEveryTarget, SradKeepsItsSumsOnLargeSingleRows) {
  expect_reference("srad", {{"iterations", "1"}, {"lambda", "1"}},
                   load({.pattern = "noise"}, {{1, 1 << 24}, SampleType::f32}));
}

TEST_P(OnEveryTarget, SradTakesLargeAndTallImages) {
  expect_reference("srad", {{"iterations", "2"}}, speckle({2050, 2047}));
  expect_reference("srad", {{"iterations", "2"}}, speckle({600'001, 3}));
}

// They take from one to 16 blocks of a cluster, of which the last may have a single row.
TEST_P(OnEveryTarget, SradTakesBatchesThatStayOnTheChip) {
  for (const Size frame : {Size{33, 31}, Size{3, 2501}, Size{225, 223}, Size{1201, 70}, Size{297, 301}}) {
    const std::size_t frames = device().info().is_gpu ? 64 : 2;
    const Region region{1, frame.rows - 1, frame.cols / 3, frame.cols - 2};
    BatchCheck check(device(), variant(), Srad{3, 0.5, region}, BatchSize(frames, frame));
    check.run(unlike_frames<float>(frame, frames), packed);
  }
}

}  // namespace
}  // namespace amasia::test
