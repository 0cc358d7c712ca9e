// Images past 2^31 pixels. These need tens of gigabytes and some minutes, so they run only with
// --gtest_also_run_disabled_tests.

#include "amasia/histeq.hpp"
#include "harness/inputs/source.hpp"
#include "tests/kernels/targets.hpp"
#include "tests/support/images.hpp"

namespace amasia::test {
namespace {

constexpr Size kHuge{46'341, 46'341};

TEST_P(OnEveryTarget, DISABLED_HugeCountsAreExact) {
  const auto image =
      tabulate<std::uint8_t>(kHuge, [](std::size_t y, std::size_t x) { return y + 1 == kHuge.rows ? x % 3 : 5; });
  const Image<std::uint32_t> counts = apply(Histogram{}, image);
  EXPECT_EQ(counts(0, 5), (kHuge.rows - 1) * kHuge.cols);
  EXPECT_EQ(counts(0, 1), kHuge.cols / 3);
  const Image<std::uint8_t> equalized = apply(Histeq{}, image);
  EXPECT_EQ(equalized(kHuge.rows - 2, 0), 255);
  EXPECT_EQ(equalized(kHuge.rows - 1, 2), 0);
}

TEST_P(OnEveryTarget, DISABLED_HugeImagesMatchTheReference) {
  const AnyImage scene = resize(generate_scene({1001, 1003}, 1), kHuge);
  for (const char* algorithm : {"sobel", "histeq", "downsample", "canny", "median", "bilateral", "label"}) {
    SCOPED_TRACE(algorithm);
    expect_reference(find_algorithm(algorithm).configure({}).at(kHuge), {&scene, 1});
  }
}

}  // namespace
}  // namespace amasia::test
