#include "harness/algorithms/canny.hpp"

#include "harness/inputs/patterns.hpp"
#include "tests/kernels/batch_check.hpp"
#include "tests/kernels/targets.hpp"
#include "tests/support/images.hpp"

namespace amasia::test {
namespace {

std::ptrdiff_t count_edges(const Image<std::uint8_t>& edges) {
  return std::count(edges.data(), edges.data() + edges.size().pixels(), 255);
}

TEST_P(OnEveryTarget, CannyMatchesTheReference) {
  expect_reference_on_random_cases("canny", 60, [](std::uint64_t seed, Size) {
    Random random(seed + 100);
    const auto aperture = random.pick<std::size_t>({3, 3, 5, 7});
    // Around the magnitudes of the scene or of the noise, which grow some fifteen times with each aperture.
    const std::size_t scale = random.pick<std::size_t>({10, 60}) << 2 * (aperture - 3);
    const auto threshold = [&] { return std::to_string(random.between(0, 15 * scale)) + ".5"; };
    Arguments arguments = {{"aperture", std::to_string(aperture)}, {"low", threshold()}, {"high", threshold()}};
    if (random.one_in(3)) arguments["l2"] = "true";
    return arguments;
  });
}

TEST_P(OnEveryTarget, CannyAvoidsTheFaultsOfOtherImplementations) {
  const auto canny = [&](const Levels& levels, Canny settings = {}) {
    return grid_of(apply(settings, image_of<std::uint8_t>(levels)));
  };
  EXPECT_EQ(canny({{0, 255}}), (Levels{{255, 0}})) << "border pixels can be edges";
  EXPECT_EQ(canny({{0, 0, 255, 255}}), (Levels{{0, 255, 0, 0}})) << "a tie keeps one pixel";
  EXPECT_EQ(canny({{0}, {0}, {255}, {255}}), (Levels{{0}, {255}, {0}, {0}}));
  const Levels zeros(3, std::vector(3, 0));
  EXPECT_EQ(canny(zeros, {.low = 0, .high = 0}), zeros);
  EXPECT_EQ(canny({{0, 255}}, {.low = 1e300, .high = 1e300}), (Levels{{0, 0}}));
  expect_reference("canny", {}, generate_noise({17, 17}, 1));
}

TEST_P(OnEveryTarget, CannyGivesTheSameBitsEveryTime) {
  std::vector<AnyImage> same;
  same.reserve(20);
  for (int i = 0; i < 20; ++i) same.emplace_back(generate_noise({64, 64}, 1));
  expect_reference(find_algorithm("canny").configure({}).at({64, 64}), same);
}

// Few seeds among dense weak pixels: most chains cross tiles, by every side and corner.
TEST_P(OnEveryTarget, CannyJoinsTangledChains) {
  for (const char* low : {"0", "200", "300"})
    expect_reference("canny", {{"low", low}, {"high", "1250"}}, generate_noise({333, 1100}, 1));
}

TEST_P(OnEveryTarget, CannyKeepsAWholeWeakChainSeededAtEitherEnd) {
  const Size size{300, 421};
  const Image<std::uint8_t> spiral = generate_spiral(size, 1);
  const auto seeded_at = [&](std::size_t top, std::size_t left) {
    return tabulate<std::uint8_t>(size, [&](std::size_t y, std::size_t x) {
      return y - top < 4 && x - left < 4 ? 90 : std::min<int>(spiral(y, x), 20);
    });
  };
  const Image<std::uint8_t> unseeded = seeded_at(size.rows, size.cols);
  const std::ptrdiff_t whole_chain = count_edges(apply(Canny{50, 50}, unseeded));
  ASSERT_GT(whole_chain, size.pixels() / 5);
  EXPECT_EQ(count_edges(apply(Canny{}, unseeded)), 0);
  for (const std::size_t corner : {4U, 148U}) {
    EXPECT_NEAR(static_cast<double>(count_edges(apply(Canny{}, seeded_at(corner, corner)))),
                static_cast<double>(whole_chain), 16);
    expect_reference("canny", {}, seeded_at(corner, corner));
  }
}

// Every cell's centre has a gradient on one side or the other of a limit between two directions.
TEST_P(OnEveryTarget, CannyChoosesDirectionsExactly) {
  constexpr std::size_t kCell = 5;
  const Image<std::uint8_t> noise = generate_noise({16 * kCell, 1021 * kCell}, 1);
  Image<std::uint8_t> image =
      tabulate<std::uint8_t>(noise.size(), [&](std::size_t y, std::size_t x) { return noise(y, x) / 2; });
  for (std::size_t row = 0; row < 16; ++row) {
    for (std::size_t major = 0; major < 1021; ++major) {
      const std::size_t minor = major * 13573 / 32768 + row % 2;
      // The corner adds to both sums, and the two sides add twice their level to one each.
      const std::size_t corner = std::min<std::size_t>(minor, 254 + minor % 2);
      const std::size_t y = row * kCell + 1;
      const std::size_t x = major * kCell + 1;
      for (std::size_t i = 0; i < 9; ++i) image(y + i / 3, x + i % 3) = 0;
      const bool transposed = row / 2 % 2 == 1;
      image(y + 2, x + 2) = static_cast<std::uint8_t>(corner);
      image(y + (transposed ? 2 : 1), x + (transposed ? 1 : 2)) =
          static_cast<std::uint8_t>(std::min<std::size_t>(255, (std::max(major, corner) - corner) / 2));
      image(y + (transposed ? 1 : 2), x + (transposed ? 2 : 1)) = static_cast<std::uint8_t>((minor - corner) / 2);
    }
  }
  expect_reference("canny", {{"low", "0"}, {"high", "0"}}, std::move(image));
}

TEST_P(OnEveryTarget, CannyFromGradientsIsExactOverThe16BitRange) {
  Random random(1);
  for (int trial = 0; trial < 12; ++trial) {
    const Size size{random.between(1, 70), random.between(1, trial % 3 == 0 ? 1200 : 70)};
    const auto gradient = [&] {
      Image<std::int16_t> image(size);
      std::generate_n(image.data(), size.pixels(), [&] {
        return static_cast<std::int16_t>(random.one_in(2)
                                             ? random.pick({-32768, -32767, -13573, 0, 13572, 13573, 32767})
                                             : static_cast<int>(random.between(0, 65535)));
      });
      return image;
    };
    const Image<std::int16_t> gx = gradient();
    const Image<std::int16_t> gy = gradient();
    const CannyFromGradients canny{random.pick({0.0, 20000.0, 1e9}), random.pick({30000.0, 60000.0}), trial % 2 == 1};
    Plan plan(device(), size, canny, variant());
    DeviceImage<std::uint8_t> edges(device(), size);
    plan.run(DeviceImage<std::int16_t>(device(), gx), DeviceImage<std::int16_t>(device(), gy), edges);
    EXPECT_EQ(grid_of(edges.download()), grid_of(canny_from_gradients_reference(canny, gx, gy))) << "trial " << trial;
  }
}

TEST_P(OnEveryTarget, CannyTakesLargeAndTallImages) {
  expect_reference("canny", {}, generate_scene({1500, 4201}, 1));
  expect_reference("canny", {}, generate_spiral({1024, 1024}, 1));
  expect_reference("canny", {}, generate_noise({600'001, 3}, 1));
}

// On a GPU, a few tiles get a warp each, and many get a thread each.
TEST_P(OnEveryTarget, CannyTakesManyTilesAtOnce) {
  if (!device().info().is_gpu) GTEST_SKIP() << "only a GPU has two ways";
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    Random random(seed);
    const Size size{random.between(65, 140), random.between(65, 140)};
    BatchCheck check(device(), variant(), Canny{.low = 100, .high = seed % 2 == 0 ? 1100.0 : 300.0}, {2200, size});
    check.run_at_random(unlike_frames<std::uint8_t>(size, 5, seed), random, seed);
  }
}

}  // namespace
}  // namespace amasia::test
