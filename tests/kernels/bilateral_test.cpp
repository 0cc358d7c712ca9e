#include "amasia/bilateral.hpp"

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
