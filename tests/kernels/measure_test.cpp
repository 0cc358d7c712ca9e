#include "harness/algorithms/label.hpp"
#include "harness/inputs/hash.hpp"
#include "tests/kernels/on_device.hpp"
#include "tests/kernels/targets.hpp"
#include "tests/support/errors.hpp"

namespace amasia::test {
namespace {

using LabelFrames = std::vector<Image<std::uint32_t>>;

/// Components in order, sparse labels in pieces, one object, none, and a label for each pixel in no order.
LabelFrames unlike_labels(Size size, std::size_t count, std::size_t first) {
  LabelFrames frames;
  for (std::size_t i = first; i < first + count; ++i) {
    const auto other = [&](std::size_t y, std::size_t x) -> std::size_t {
      if (i % 5 == 1) return (scramble(random_bits(i, y / 3, x / 5) % 40) & 0xFFFFFF) + 1;
      if (i % 5 == 4) return (y * size.cols + x) * 7919 % (1 << 24);
      return i % 5 == 2 ? 1 << 24 : 0;
    };
    frames.push_back(i % 5 == 0 ? label_reference({.threshold = 170}, generate_noise(size, i))
                                : tabulate<std::uint32_t>(size, other));
  }
  return frames;
}

template <class T>
void expect_objects(const Device& device, Variant variant, const LabelFrames& labels,
                    Placement (*place)(BatchSize) = ragged) {
  const BatchSize size(labels.size(), labels.front().size());
  SCOPED_TRACE(format_size(size));
  const std::vector<Image<T>> intensities = unlike_frames<T>(size.frame, size.frames, 0);
  const std::vector<Object> expected =
      joined_objects(size.frames, [&](std::size_t i) { return measure_reference<T>(labels[i], intensities[i]); });
  Plan<Measure, T> plan(device, size, {}, variant, ScratchFrom::caller);
  plan.use_scratch(poisoned_buffer(device, plan.scratch_bytes()));
  DeviceTable<Object> table(device, expected.size());
  const PlacedBatch first = placed(device, labels, place);
  const PlacedBatch second = placed(device, intensities);
  for (int round = 0; round < 2; ++round)
    plan.run(first.on_device<const std::uint32_t>(), second.on_device<const T>(), table);
  EXPECT_TRUE(are_equal(table.download(), expected));
}

TEST_P(OnEveryTarget, MeasureMatchesTheReference) {
  // These have trees of every depth, from 5 to 2.
  for (const Size size : {Size{1, 1}, Size{3, 7}, Size{40, 33}, Size{131, 130}})
    expect_objects<std::uint16_t>(device(), variant(), unlike_labels(size, 6, 0),
                                  size.rows % 2 == 0 ? aligned : ragged);
  for (std::size_t seed = 0; seed < 6; ++seed) {
    Random random(seed);
    const BatchSize size = random_batch_size(random);
    expect_objects<std::uint8_t>(device(), variant(), unlike_labels(size.frame, size.frames, seed),
                                 random.pick({aligned, packed}));
  }
}

// Their tree has one level, and one object's sum passes 32 bits.
TEST_P(OnEveryTarget, MeasureTakesLargeFrames) {
  expect_objects<std::uint16_t>(device(), variant(), unlike_labels({600, 901}, 3, 0), aligned);
}

TEST_P(OnEveryTarget, SmallCasesOfMeasure) {
  expect_objects<std::uint16_t>(device(), variant(), unlike_labels({5, 9}, 5, 0));
}

TEST_P(OnEveryTarget, MeasureNeedsNoIntensitiesAndLosesNoRowInSilence) {
  const DeviceImage<std::uint32_t> labels(device(), image_of<std::uint32_t>({{9, 9, 0, 4}, {0, 9, 0, 700}}));
  Plan<Measure> plan(device(), labels.size(), {}, variant());
  DeviceTable<Object> table(device(), 5);
  plan.run(labels, table);
  EXPECT_TRUE(are_equal(table.download(),
                        {{0, 4, 1, 0, 3, 1, 4, 0, 3}, {0, 9, 3, 0, 0, 2, 2, 1, 2}, {0, 700, 1, 1, 3, 2, 4, 1, 3}}));
  for (const std::size_t capacity : {0U, 2U}) {
    DeviceTable<Object> small(device(), capacity);
    plan.run(labels, small);
    EXPECT_EQ(small.count(), 3);
    EXPECT_THAT([&] { return small.download(); }, refuses("there are 3 rows"));
  }

  for (const int label : {-1, -70001, (1 << 24) + 1}) {
    plan.run(DeviceImage<std::uint32_t>(device(), image_of<std::uint32_t>({{1, 0, 0, 0}, {0, label, 0, 0}})), table);
    EXPECT_THAT([&] { return table.count(); }, refuses("one is " + std::to_string(label)));
  }
  plan.run(labels, table);
  EXPECT_EQ(table.count(), 3);
}

TEST_P(OnEveryTarget, LabelGivesEachFramesCount) {
  for (const BatchSize size : {BatchSize(9, {20, 45}), BatchSize(1, {300, 801})}) {
    const auto frames = unlike_frames<std::uint8_t>(size.frame, size.frames, 0);
    DeviceImage<std::uint32_t> labels(device(), size);
    DeviceImage<std::uint32_t> counts(device(), {size.frames, {1, 1}});
    Plan(device(), size, Label{205}, variant())
        .run(placed(device(), frames).on_device<const std::uint8_t>(), labels, counts);
    std::vector<std::uint32_t> expected;
    for (const Image<std::uint8_t>& frame : frames) {
      const Image<std::uint32_t> right = label_reference({205}, frame);
      expected.push_back(std::ranges::max(std::span(right.data(), size.frame.pixels())));
    }
    EXPECT_EQ(samples_in(counts), expected);
  }
}

}  // namespace
}  // namespace amasia::test
