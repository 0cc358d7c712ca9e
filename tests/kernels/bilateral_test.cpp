#include "amasia/bilateral.hpp"

#include "harness/algorithms/bilateral.hpp"
#include "harness/inputs/source.hpp"
#include "tests/kernels/batch_check.hpp"
#include "tests/kernels/targets.hpp"

namespace amasia::test {
namespace {

TEST_P(OnEveryTarget, BilateralMatchesTheReference) {
  expect_reference_on_random_cases("bilateral", 30, [](std::uint64_t seed, Size) {
    Random random(seed + 100);
    return Arguments{{"radius", random.pick({"1", "2", "3", "4", "5"})},
                     {"sigma-space", random.pick({"0.3", "3", "50"})},
                     {"sigma-range", random.pick({"0.5", "8", "30", "400"})},
                     {"type", random.pick({"u8", "f32"})}};
  });
}

TEST_P(OnEveryTarget, BilateralTakesLargeRadii) {
  for (const char* radius : {"8", "15"}) {
    for (const Size size : {Size{2, 3}, Size{70, 331}})
      expect_reference("bilateral", {{"radius", radius}, {"sigma-space", "9"}}, generate_scene(size, 1));
  }
}

// In such batches, a GPU computes one weight for each pair of pixels.
TEST_P(OnEveryTarget, BilateralTakesLargeRadiiInLargeBatches) {
  const auto frames = static_cast<std::size_t>(device().info().is_gpu ? 5 * device().info().compute_units : 9);
  const BatchSize size(frames, {101, 233});
  for (const int radius : {5, 11}) {
    BatchCheck(device(), variant(), Bilateral<std::uint8_t>{radius, 7}, size)
        .run(unlike_frames<std::uint8_t>(size.frame, 2, 3), ragged);
  }
  auto floats = unlike_frames<float>(size.frame, 2, 3);
  floats[0](40, 120) = floats[0](100, 232) = -9999;
  BatchCheck(device(), variant(), Bilateral<float>{6}, size).run(floats);
}

// The levels fill the range that the binaries accept.
TEST_P(OnEveryTarget, BilateralTakesAnySigma) {
  const Image<std::uint8_t> noise = generate_noise({19, 45}, 1);
  const AnyImage levels =
      tabulate<float>(noise.size(), [&](std::size_t y, std::size_t x) { return 3 * noise(y, x) - 255; });
  for (const char* radius : {"4", "5"}) {
    for (const char* space : {"1e-300", "3", "1e300"}) {
      for (const char* range : {"1e-300", "1e-5", "0.02", "200", "1e7", "1e300"}) {
        expect_reference("bilateral",
                         {{"radius", radius}, {"sigma-space", space}, {"sigma-range", range}, {"type", "f32"}}, levels);
      }
    }
  }
}

// A GPU has one kernel for a small image, and for a larger one a kernel for small radii and a kernel for the rest.
constexpr std::array<std::pair<std::size_t, int>, 3> kFramesAndRadii = {{{1, 3}, {2, 4}, {2, 6}}};

Image<float> smoothed(const Device& device, Variant variant, const Bilateral<float>& bilateral,
                      const Image<float>& image, std::size_t copies) {
  const BatchSize size(copies, image.size());
  const DeviceImage<float> input(device, BatchView<const float>(image.data(), size, size.frame.cols, 0));
  DeviceImage<float> output(device, size);
  Plan(device, size, bilateral, variant).run(input, output);
  Batch<float> frames(size);
  output.download(frames.view());
  return tabulate<float>(size.frame, frames.frame(copies - 1));
}

TEST_P(OnEveryTarget, BilateralIsTheSameAtAnyScale) {
  const Image<std::uint8_t> noise = generate_noise({19, 45}, 1);
  for (const auto& [frames, radius] : kFramesAndRadii) {
    const Image<float> right = bilateral_reference(Bilateral<std::uint8_t>{radius}, std::as_const(noise).view());
    for (const double scale : {1e-30, 1e-12, 1e12, 1e30}) {
      const auto scaled =
          tabulate<float>(noise.size(), [&](std::size_t y, std::size_t x) { return noise(y, x) * scale; });
      const Image<float> result = smoothed(device(), variant(), {radius, 3, 30 * scale}, scaled, frames);
      for (std::size_t i = 0; i < noise.size().pixels(); ++i)
        ASSERT_NEAR(result.data()[i] / scale, right.data()[i], 0.01) << "at scale " << scale << ", radius " << radius;
    }
  }
}

TEST_P(OnEveryTarget, BilateralKeepsNoDataInItsOwnPixels) {
  constexpr float kLargest = std::numeric_limits<float>::max();
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  Random random(1);
  for (const auto& [frames, radius] : kFramesAndRadii) {
    for (const double unit : {1.0, 1.0 / 255, 1e-12}) {
      Image<float> image({19, 45});
      for (float& pixel : std::span(image.data(), image.size().pixels())) {
        pixel = random.one_in(4) ? random.pick({-kLargest, kLargest, -3.4e38F, -kInfinity, kInfinity, -9999.0F})
                                 : static_cast<float>(static_cast<double>(random.between(0, 255)) * unit);
      }
      const Bilateral<float> bilateral{radius, 3, 30 * unit};
      const Image<float> right = bilateral_reference(bilateral, std::as_const(image).view());
      const Image<float> result = smoothed(device(), variant(), bilateral, image, frames);
      for (std::size_t i = 0; i < image.size().pixels(); ++i) {
        if (std::abs(image.data()[i]) > 255) {
          ASSERT_EQ(result.data()[i], image.data()[i]) << "radius " << radius;
        } else {
          ASSERT_NEAR(result.data()[i], right.data()[i], 0.01 * unit) << "radius " << radius;
        }
      }
    }
  }
}

TEST_P(OnEveryTarget, BatchesOfBilateralFilters) {
  check_random_batches(device(), variant(), 16,
                       [](Random& random, Size) { return Bilateral<std::uint8_t>{random.pick({1, 4, 5})}; });
  check_random_batches(device(), variant(), 16,
                       [](Random& random, Size) { return Bilateral<float>{random.pick({2, 3, 5})}; });
}

TEST_P(OnEveryTarget, BilateralTakesWideAndTallImages) {
  expect_reference("bilateral", {}, generate_noise({150, 4701}, 1));
  expect_reference("bilateral", {{"type", "f32"}}, load({.pattern = "noise"}, {{70'001, 3}, SampleType::f32}));
}

}  // namespace
}  // namespace amasia::test
