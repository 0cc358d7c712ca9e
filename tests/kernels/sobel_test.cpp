#include "amasia/sobel.hpp"

#include "harness/inputs/patterns.hpp"
#include "tests/kernels/targets.hpp"
#include "tests/support/images.hpp"

namespace amasia::test {
namespace {

TEST_P(OnEveryTarget, SobelMatchesTheReference) {
  expect_reference_on_random_cases("sobel", 30, [](std::uint64_t, Size) { return Arguments{}; });
}

// The variants use approximate roots. gx and gy have the same parity, and these 3x3 cells hold every such pair up to
// 257, and so every sum of squares that does not saturate. A vector's lanes take different roots, so the cells also
// stand eight columns further on.
TEST_P(OnEveryTarget, SobelRootsAreExactForEverySum) {
  constexpr std::size_t kSide = 3 * 258;
  for (const std::size_t shift : {0UL, 8UL}) {
    expect_reference("sobel", {},
                     tabulate<std::uint8_t>({kSide, kSide + shift}, [=](std::size_t y, std::size_t column) {
                       const std::size_t x = std::max(column, shift) - shift;
                       const std::size_t gy = y / 3;
                       const std::size_t gx = x / 3;
                       const std::array<std::size_t, 9> cell = {0, 0, 0, 0, 0, gx / 2, 0, gy / 2, gx % 2};
                       return cell.at(y % 3 * 3 + x % 3);
                     }));
  }
}

TEST_P(OnEveryTarget, SobelSaturatesOnTheSteepestSteps) {
  const auto blocks = [](std::size_t y, std::size_t x) { return (y / 2 + x / 3) % 2 * 255; };
  expect_reference("sobel", {}, tabulate<std::uint8_t>({20, 200}, blocks));
}

// Around the size up to which an H100, or seven threads, run the plain kernel.
TEST_P(OnEveryTarget, SobelIsRightOnBothSidesOfTiny) {
  for (const Size size : {Size{32, 70}, Size{32, 71}, Size{256, 264}, Size{256, 265}})
    expect_reference("sobel", {}, generate_noise(size, 1));
}

TEST_P(OnEveryTarget, SobelTakesLargeAndTallImages) {
  expect_reference("sobel", {}, generate_noise({2500, 3001}, 1));
  expect_reference("sobel", {}, generate_noise({600'001, 3}, 1));
}

}  // namespace
}  // namespace amasia::test
