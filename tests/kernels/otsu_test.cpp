#include "harness/algorithms/otsu.hpp"

#include "core/shared/otsu_split.h"
#include "tests/kernels/on_device.hpp"
#include "tests/kernels/targets.hpp"

namespace amasia::test {
namespace {

TEST_P(OnEveryTarget, BatchesOfOtsu) {
  const auto draw = [](Random&, Size) { return Otsu{}; };
  check_random_batches(device(), variant(), 10, draw);
  check_random_batches<std::uint16_t>(device(), variant(), 5, draw);
}

template <class T>
void expect_levels(const Device& device, Variant variant, const std::vector<Image<T>>& frames) {
  const BatchSize size(frames.size(), frames.front().size());
  DeviceImage<std::uint8_t> mask(device, size);
  DeviceImage<T> levels(device, {size.frames, {1, 1}});
  Plan<Otsu, T>(device, size, {}, variant).run(placed(device, frames).template on_device<const T>(), mask, levels);
  std::vector<T> expected;
  for (const Image<T>& frame : frames) {
    std::vector<std::uint32_t> counts(65536);
    for (const T level : std::span(frame.data(), size.frame.pixels())) ++counts[level];
    expected.push_back(static_cast<T>(otsu_level(counts)));
  }
  EXPECT_EQ(samples_in(levels), expected);
}

TEST_P(OnEveryTarget, OtsuGivesEachFramesLevel) {
  expect_levels(device(), variant(), unlike_frames<std::uint8_t>({50, 61}, 7));
  // They take several turns on a CPU.
  expect_levels(device(), variant(), unlike_frames<std::uint16_t>({130, 131}, 37));
  // Every level is there as often, so the best splits are as close as they can be, and two of them tie.
  std::vector<Image<std::uint16_t>> ramp;
  ramp.push_back(tabulate<std::uint16_t>({5, 65535}, [](std::size_t, std::size_t x) { return x; }));
  expect_levels(device(), variant(), ramp);
}

TEST_P(OnEveryTarget, OtsuTakesSmallFramesOfManyLevels) {
  for (const Size size : {Size{1, 1}, Size{8, 8}, Size{3, 300}, Size{64, 64}, Size{700, 9}}) {
    std::vector<Image<std::uint16_t>> frames = unlike_frames<std::uint16_t>(size, 5);
    Random random(size.pixels());
    const auto add = [&](const auto& level_at) {
      Image<std::uint16_t>& frame = frames.emplace_back(size);
      for (std::size_t i = 0; i < size.pixels(); ++i) frame.data()[i] = static_cast<std::uint16_t>(level_at(i));
    };
    add([&](std::size_t) { return random.between(0, 65535); });
    add([&](std::size_t) { return random.between(900, 1100); });
    add([](std::size_t i) { return 65535 - i; });
    add([](std::size_t i) { return i % 3 * 32767; });  // two splits tie, or nearly
    expect_levels(device(), variant(), frames);
  }
}

TEST_P(OnEveryTarget, SmallCasesOfOtsu) {
  expect_levels(device(), variant(), unlike_frames<std::uint16_t>({5, 19}, 3));
  expect_levels(device(), variant(), unlike_frames<std::uint8_t>({5, 19}, 3));
  expect_levels(device(), variant(), unlike_frames<std::uint16_t>({127, 131}, 1));
}

// Three levels of a billion pixels each, of which two splits differ by one pixel or by none.
TEST(OtsuTellsApartMeritsThatFloatsCannot, openmp) {
  Random random(1);
  for (int round = 0; round < 300; ++round) {
    const std::size_t step = random.between(1, 32767);
    const std::size_t outer = random.between(1'000'000'000, 1'400'000'000);
    std::vector<std::uint32_t> counts(65536);
    Split splits[3]{};
    for (std::size_t i = 0; i < 3; ++i) {
      const std::size_t count = i == 1 ? random.between(1, 1'400'000'000) : outer + random.between(0, 1);
      const Split before = splits[std::max<std::size_t>(i, 1) - 1];
      counts[i * step] = static_cast<std::uint32_t>(count);
      splits[i] = {before.sum + count * i * step, before.pixels + count, static_cast<unsigned>(i * step)};
    }
    Split whole = splits[2];
    whole.level = static_cast<unsigned>(whole.sum / whole.pixels);
    for (Split& split : splits) split.merit = rough_merit(split, whole);
    const unsigned level = otsu_level(counts);
    EXPECT_EQ(level, counts[2 * step] > counts[0] ? step : 0);
    EXPECT_EQ(is_better(splits[0], splits[1], whole), level == 0);
    EXPECT_EQ(is_better(splits[1], splits[0], whole), level == step);
  }
}

}  // namespace
}  // namespace amasia::test
