// The checks on a caller's memory. They are the same in every backend, and the host's memory is the easiest to
// describe.

#include <algorithm>
#include <array>
#include <set>
#include <span>

#include "amasia/convert.hpp"
#include "amasia/openmp.hpp"
#include "amasia/plan.hpp"
#include "core/devices/surfaces.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/images.hpp"

namespace amasia::test {
namespace {

using Frames = BatchView<std::uint8_t>;

TEST(ViewsRefuseImpossibleLayouts, openmp) {
  const Device device = openmp::open(1);
  std::array<float, 8> memory{};
  const auto view = [&](float* first, BatchSize size, std::size_t stride, std::size_t frame_stride) {
    return [=] { return openmp::view(device, BatchView<float>(first, size, stride, frame_stride)); };
  };
  const BatchSize size(2, {2, 2});
  constexpr std::size_t kWrapsRound = (std::size_t{1} << 62) + 4;
  EXPECT_EQ(view(memory.data(), size, 2, 4)().batch_size(), size);
  EXPECT_THAT(view(nullptr, size, 2, 4), refuses("no memory"));
  EXPECT_THAT(view(memory.data(), size, 0, 4), refuses("stride, 0, is less than its 2 columns"));
  EXPECT_THAT(view(memory.data(), size, kWrapsRound, 4), refuses("less than 2 GiB apart"));
  EXPECT_THAT(view(memory.data(), size, 2, kWrapsRound), refuses("beyond any memory"));
  EXPECT_THAT(view(memory.data(), {0, size.frame}, 2, 4), refuses("frames"));
  EXPECT_THAT(view(memory.data(), {(1 << 24) + 1, size.frame}, 2, 4), refuses("frames"));
  EXPECT_THAT(view(memory.data(), {2, {0, 2}}, 2, 4), refuses("empty"));
  auto* const misaligned = reinterpret_cast<float*>(reinterpret_cast<std::byte*>(memory.data()) + 1);
  EXPECT_THAT(view(misaligned, Size{1, 1}, 1, 0), refuses("a multiple of 4"));
}

TEST(OnlyInputsMayHaveFramesThatOverlap, openmp) {
  const Device device = openmp::open(1);
  const BatchSize size(2, {1, 2});
  std::array<std::uint8_t, 3> sliding = {1, 2, 3};
  const Frames windows(sliding.data(), size, 2, 1);
  DeviceImage<std::uint8_t> apart(device, size);
  Plan<Convert<std::uint8_t, std::uint8_t>> copy(device, size);
  copy.run(openmp::view(device, windows), apart);
  Batch<std::uint8_t> copied(size);
  apart.download(copied.view());
  EXPECT_THAT(std::span(copied.data(), size.pixels()), testing::ElementsAre(1, 2, 2, 3));
  EXPECT_THAT([&] { copy.run(apart, openmp::view(device, windows)); }, refuses("frames overlap each other"));
  EXPECT_THAT([&] { apart.download(windows); }, refuses("overlap each other"));
}

std::set<const std::uint8_t*> pixels_of(const Frames& frames) {
  std::set<const std::uint8_t*> pixels;
  for (std::size_t frame = 0; frame < frames.size.frames; ++frame) {
    for (std::size_t y = 0; y < frames.size.frame.rows; ++y) {
      for (std::size_t x = 0; x < frames.size.frame.cols; ++x) pixels.insert(&frames.frame(frame)(y, x));
    }
  }
  return pixels;
}

// The check may refuse an unusual layout that is harmless, but must never pass a harmful one.
TEST(NoOverlapGoesUnnoticed, openmp) {
  std::array<std::uint8_t, 512> memory{};
  Random random(1);
  int interleaved = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    const auto draw = [&] {
      const BatchSize size(random.between(1, 4), {random.between(1, 4), random.between(1, 4)});
      return Frames(&memory.at(random.between(0, 40)), size, random.pick<std::size_t>({4, 9, 9, 9, 12}),
                    random.pick<std::size_t>({3, 20, 60, 60, 60}));
    };
    const std::array both = {draw(), draw()};
    const std::set first = pixels_of(both[0]);
    const std::set second = pixels_of(both[1]);
    const bool meet = std::ranges::any_of(second, [&](const std::uint8_t* pixel) { return first.contains(pixel); });
    const bool is_refused = overlap(detail::host_surface(both[0]), detail::host_surface(both[1]));
    ASSERT_TRUE(is_refused || !meet) << "trial " << trial;
    ASSERT_TRUE(frames_overlap(detail::host_surface(both[0])) || first.size() == both[0].size.pixels())
        << "trial " << trial;
    if (!is_refused && *first.begin() < *second.rbegin() && *second.begin() < *first.rbegin()) ++interleaved;
  }
  EXPECT_GT(interleaved, 100) << "batches that only lie between each other are accepted";
}

}  // namespace
}  // namespace amasia::test
