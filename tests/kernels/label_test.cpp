#include "amasia/label.hpp"

#include "tests/kernels/batch_check.hpp"
#include "tests/kernels/targets.hpp"

namespace amasia::test {
namespace {

// On noise, one component starts to span the image at a threshold of 151 with connectivity 8, and of 103 with 4.
int random_threshold(Random& random) { return random.pick({0, 30, 103, 127, 128, 151, 200, 254, 255}); }

TEST_P(OnEveryTarget, LabelMatchesTheReference) {
  expect_reference_on_random_cases("label", 60, [](std::uint64_t seed, Size) {
    Random random(seed + 100);
    return Arguments{{"threshold", std::to_string(random_threshold(random))},
                     {"connectivity", random.pick({"4", "8"})}};
  });
}

TEST_P(OnEveryTarget, BatchesOfLabels) {
  check_random_batches(device(), variant(), 40,
                       [](Random& random, Size) { return Label{random_threshold(random), random.pick({4, 8})}; });
}

TEST_P(OnEveryTarget, LabelJoinsShapesThatCrossManyTiles) {
  using Shape = bool (*)(std::size_t y, std::size_t x);
  static constexpr Size kCrossed{300, 801};
  const std::initializer_list<Shape> shapes = {
      [](std::size_t, std::size_t) { return true; }, [](std::size_t y, std::size_t x) { return (y + x) % 2 == 0; },
      // Diagonals, through the corners of words and tiles.
      [](std::size_t y, std::size_t x) { return (y + x) % 32 == 31; },
      [](std::size_t y, std::size_t x) { return y % 32 == x % 32; },
      // Teeth that meet only in the last row, and only in the last column.
      [](std::size_t y, std::size_t x) { return x % 2 == 0 || y + 1 == kCrossed.rows; },
      [](std::size_t y, std::size_t x) { return y % 2 == 0 || x + 1 == kCrossed.cols; }};
  for (const char* connectivity : {"4", "8"}) {
    for (const Shape shape : shapes)
      expect_reference("label", {{"connectivity", connectivity}}, tabulate<std::uint8_t>(kCrossed, shape));
    expect_reference("label", {{"connectivity", connectivity}}, generate_spiral(kCrossed, 1));
  }
}

TEST_P(OnEveryTarget, LabelTakesLargeAndTallImages) {
  expect_reference("label", {}, generate_mask({1500, 2001}, 1));
  expect_reference("label", {{"threshold", "151"}}, generate_noise({1500, 2001}, 1));
  expect_reference("label", {{"threshold", "103"}, {"connectivity", "4"}}, generate_noise({1500, 2001}, 1));
  expect_reference("label", {{"threshold", "60"}}, generate_noise({600'001, 3}, 1));
}

}  // namespace
}  // namespace amasia::test
