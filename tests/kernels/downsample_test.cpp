#include "amasia/downsample.hpp"

#include "harness/inputs/patterns.hpp"
#include "harness/inputs/source.hpp"
#include "tests/kernels/batch_check.hpp"
#include "tests/kernels/on_device.hpp"
#include "tests/kernels/targets.hpp"
#include "tests/support/images.hpp"

namespace amasia::test {
namespace {

Arguments random_arguments(std::uint64_t seed, const char* type) {
  Random random(seed + 100);
  const std::size_t factor = random.one_in(3) ? random.between(1, 32) : random.pick<std::size_t>({1, 2, 3, 4, 8});
  Arguments arguments = {{"factor", std::to_string(factor)}, {"type", type}};
  if (random.one_in(2))
    arguments["sigma"] = random.pick({"0", "1e-200", "0.1", "0.25", "0.5", "0.75", "1.4", "3.3", "9", "32"});
  return arguments;
}

TEST_P(OnEveryTarget, DownsampleOfBytesMatchesTheReference) {
  expect_reference_on_random_cases("downsample", 50,
                                   [](std::uint64_t seed, Size) { return random_arguments(seed, "u8"); });
}

TEST_P(OnEveryTarget, DownsampleTakesTinyFramesOfEverySize) {
  Random random(1);
  for (int i = 0; i < 60; ++i) {
    const Size size{random.between(1, 33), random.between(1, 33)};
    const auto downsample = random.pick<Downsample<std::uint8_t>>({{2}, {2}, {1}, {3}, {2, 3}, {5, 0}});
    BatchCheck(device(), variant(), downsample, {7, size})
        .run_at_random(unlike_frames<std::uint8_t>(size, 5), random, random.between(0, 15));
  }
}

// A GPU cuts the two batches into other strips.
TEST_P(OnEveryTarget, DownsampledFloatsHaveTheSameBitsInAnyBatch) {
  const Image<float> image = std::move(unlike_frames<float>({301, 200}, 1, 0).front());
  for (const int factor : {1, 2, 3, 4}) {
    const auto last_of = [&](std::size_t copies) {
      const BatchSize size(copies, image.size());
      const DeviceImage<float> input(device(), BatchView<const float>(image.data(), size, size.frame.cols, 0));
      Plan plan(device(), size, Downsample<float>{factor}, variant());
      DeviceImage<float> output(device(), plan.output_batch_size());
      plan.run(input, output);
      const std::vector<float> all = samples_in(output);
      return std::vector(all.end() - std::ssize(all) / static_cast<std::ptrdiff_t>(copies), all.end());
    };
    EXPECT_TRUE(last_of(1) == last_of(device().info().is_gpu ? 300 : 7)) << "factor " << factor;
  }
}

TEST_P(OnEveryTarget, DownsampleOfFloatsMatchesTheReference) {
  expect_reference_on_random_cases("downsample", 50,
                                   [](std::uint64_t seed, Size) { return random_arguments(seed, "f32"); });
}

TEST_P(OnEveryTarget, DownsampleJoinsThePiecesOfWideImages) {
  for (const std::string type : {"u8", "f32"}) {
    for (const char* factor : {"1", "2", "3", "4", "6", "7", "8", "31", "32"}) {
      expect_reference("downsample", {{"factor", factor}, {"type", type}},
                       load({.pattern = "noise"}, {{21, 4507}, type == "f32" ? SampleType::f32 : SampleType::u8}));
    }
    expect_reference("downsample", {{"sigma", "32"}, {"type", type}},
                     load({.pattern = "noise"}, {{5, 4507}, type == "f32" ? SampleType::f32 : SampleType::u8}));
  }
}

// A CPU takes these in strips, since all their rows' columns would not fit its cache.
TEST_P(OnEveryTarget, DownsampleJoinsTheStripsOfVeryWideImages) {
  for (const char* factor : {"1", "3", "31"}) {
    expect_reference("downsample", {{"factor", factor}}, generate_noise({5, 30'011}, 1));
    expect_reference("downsample", {{"factor", factor}, {"type", "f32"}},
                     load({.pattern = "noise"}, {{5, 8'009}, SampleType::f32}));
  }
}

TEST_P(OnEveryTarget, DownsampleKeepsWhiteWhite) {
  for (const double sigma : {0.0, 0.2, 2.0}) {
    const Image<std::uint8_t> white = image_of<std::uint8_t>(Levels(9, std::vector(200, 255)));
    EXPECT_EQ(grid_of(apply(Downsample<std::uint8_t>{2, sigma}, white)), Levels(5, std::vector(100, 255)));
  }
}

TEST_P(OnEveryTarget, DownsampleTakesLargeAndTallImages) {
  for (const std::string type : {"u8", "f32"}) {
    expect_reference("downsample", {{"type", type}},
                     load({.pattern = "noise"}, {{2500, 3001}, type == "f32" ? SampleType::f32 : SampleType::u8}));
    expect_reference("downsample", {{"type", type}},
                     load({.pattern = "noise"}, {{600'001, 3}, type == "f32" ? SampleType::f32 : SampleType::u8}));
  }
}

}  // namespace
}  // namespace amasia::test
