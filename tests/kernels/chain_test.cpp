#include "amasia/chain.hpp"

#include "amasia/morphology.hpp"
#include "amasia/openmp.hpp"
#include "amasia/otsu.hpp"
#include "core/plans/any_plan.hpp"
#include "tests/kernels/on_device.hpp"
#include "tests/kernels/targets.hpp"
#include "tests/support/errors.hpp"

namespace amasia::test {
namespace {

using Word = std::uint16_t;

std::vector<Image<Word>> spotted_frames(BatchSize size) {
  std::vector<Image<Word>> frames;
  frames.reserve(size.frames);
  for (std::size_t i = 0; i < size.frames; ++i) frames.push_back(generate_spots(size.frame, i));
  return frames;
}

void expect_cells(const Device& device, Variant variant, BatchSize size, const Cells& cells) {
  const auto frames = spotted_frames(size);
  const auto expected = joined_objects(size.frames, [&](std::size_t i) { return cells_reference(cells, frames[i]); });
  ASSERT_GE(expected.size(), size.frames);
  Plan plan(device, size, cells, variant);
  const PlacedBatch input = placed(device, frames);
  for (int round = 0; round < 2; ++round) {
    DeviceTable<Object> table(device, expected.size());
    const std::size_t allocated = device.runtime()->bytes_allocated();
    plan.run(input.on_device<const Word>(), table);
    EXPECT_EQ(device.runtime()->bytes_allocated(), allocated);
    EXPECT_TRUE(are_equal(table.download(), expected));
    plan.use_scratch(poisoned_buffer(device, plan.scratch_bytes()));
  }
}

// On a CPU, they take several turns, of which the last is short.
TEST_P(OnEveryTarget, CellsMatchTheReference) {
  expect_cells(device(), variant(), {23, {150, 241}}, {.background = 17});
}

TEST_P(OnEveryTarget, SmallCasesOfCells) { expect_cells(device(), variant(), {2, {21, 35}}, {.background = 9}); }

TEST_P(OnEveryTarget, AChainEqualsItsStepsOneByOne) {
  const BatchSize size(5, {60, 91});
  const auto frames = chain_input<Word>();
  const auto smooth = frames.then(Median{3});
  const auto mask = smooth.then(Otsu{});
  const auto labels = mask.then(Label{});
  Plan plan(device(), size, Chain(frames, mask, mask.second(), labels.second(), labels.then(Measure{}, smooth)),
            variant());

  struct Outputs {
    DeviceImage<std::uint8_t> mask;
    DeviceImage<Word> levels;
    DeviceImage<std::uint32_t> counts;
    DeviceTable<Object> table;
  };
  const auto outputs = [&] {
    const BatchSize values(size.frames, {1, 1});
    return Outputs{{device(), size}, {device(), values}, {device(), values}, {device(), 2000}};
  };
  const PlacedBatch input = placed(device(), spotted_frames(size));
  Outputs joined = outputs();
  plan.run(input.on_device<const Word>(), joined.mask, joined.levels, joined.counts, joined.table);

  Outputs apart = outputs();
  DeviceImage<Word> medians(device(), size);
  DeviceImage<std::uint32_t> numbers(device(), size);
  Plan<Median, Word>(device(), size, {3}, variant()).run(input.on_device<const Word>(), medians);
  Plan<Otsu, Word>(device(), size, {}, variant()).run(medians, apart.mask, apart.levels);
  Plan<Label>(device(), size, {}, variant()).run(apart.mask, numbers, apart.counts);
  Plan<Measure, Word>(device(), size, {}, variant()).run(numbers, medians, apart.table);
  EXPECT_EQ(samples_in(joined.mask), samples_in(apart.mask));
  EXPECT_EQ(samples_in(joined.levels), samples_in(apart.levels));
  EXPECT_EQ(samples_in(joined.counts), samples_in(apart.counts));
  EXPECT_TRUE(are_equal(joined.table.download(), apart.table.download()));
  EXPECT_GE(joined.table.count(), size.frames);
}

TEST(AChainIsAnOperationLikeAnyOther, openmp) {
  const Device host = openmp::open(2);
  const auto frames = chain_input<std::uint8_t>();
  const Chain halved(frames, frames.then(Morphology{Morphology::dilate, 3}).then(Downsample<std::uint8_t>{2, 0}));
  const auto outer = chain_input<std::uint8_t>();
  Plan twice(host, Size{1, 8}, Chain(outer, outer.then(halved).then(halved)));
  DeviceImage<std::uint8_t> output(host, twice.output_size());
  twice.run(DeviceImage<std::uint8_t>(host, image_of<std::uint8_t>({{1, 2, 3, 4, 5, 6, 7, 8}})), output);
  EXPECT_EQ(grid_of(output.download()), (Levels{{4, 8}}));

  Plan in_colour(host, Size{1, 8}, halved, Channels{2});
  DeviceImage<std::uint8_t> colours(host, in_colour.output_size());
  in_colour.run(DeviceImage<std::uint8_t>(host, image_of<std::uint8_t>({{1, 9, 2, 8, 3, 7, 4, 6}})), colours);
  EXPECT_EQ(grid_of(colours.download()), (Levels{{2, 9, 4, 8}}));
}

TEST(AChainsStepsShareItsArena, openmp) {
  const auto frames = chain_input<std::uint8_t>();
  auto last = frames.then(Sobel{});
  for (int step = 0; step < 10; ++step) last = last.then(Sobel{});
  const Size size{512, 512};
  EXPECT_LT(Plan(openmp::open(1), size, Chain(frames, last)).scratch_bytes(), 2.1 * static_cast<double>(size.pixels()));
  EXPECT_LT(Plan(openmp::open(1), {1000, size}, Chain(frames, last)).scratch_bytes(), 4 << 20)
      << "a few frames at a time";
}

TEST(AChainRefusesWhatDoesNotFit, openmp) {
  const auto frames = chain_input<Word>();
  const auto labels = frames.then(Label{});
  EXPECT_THAT([&] { return frames.then(Sobel{}); }, refuses("sobel takes u8, not u16"));
  EXPECT_THAT([&] { return frames.then(Median{4}); }, refuses("aperture must be"));
  EXPECT_THAT([&] { return frames.then(Measure{}, frames); }, refuses("input 1 of measure must be an image of u32"));
  EXPECT_THAT([&] { return labels.second().then(Measure{}); }, refuses("must be an image"));
  EXPECT_THAT([&] { return Chain(chain_input<Word>(), labels); }, refuses("does not list"));
  EXPECT_THAT([&] { return Chain(frames, labels, labels); }, refuses("each once"));
  EXPECT_THAT([&] { return Chain(labels, frames); }, refuses("inputs and then its outputs"));
  const Chain unlike(frames, labels.then(Measure{}, frames.then(Downsample<Word>{})));
  EXPECT_THAT([&] { return Plan(openmp::open(1), Size{8, 8}, unlike); }, refuses("must have one size"));
}

}  // namespace
}  // namespace amasia::test
