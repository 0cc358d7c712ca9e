#include "amasia/colour.hpp"

#include "tests/kernels/batch_check.hpp"
#include "tests/kernels/targets.hpp"
#include "tests/support/errors.hpp"

namespace amasia::test {
namespace {

/// Runs a plan on frames in random places, and gives the output's frames.
template <class T, class AnyTypedPlan>
auto run_anywhere(const Device& device, AnyTypedPlan plan, const std::vector<Image<T>>& frames, Random& random) {
  using Output = typename AnyTypedPlan::Output;
  const BatchSize size(frames.size(), frames.front().size());
  const BatchSize made = plan.output_batch_size();
  PlacedBatch input(device, size, SampleType::of<T>(), random_placement(random, size, random.between(0, 15)), 0xFF);
  for (std::size_t i = 0; i < size.frames; ++i) input.write_frame(i, frames[i].data());
  input.upload();
  PlacedBatch output(device, made, SampleType::of<Output>(), random_placement(random, made, random.between(0, 15)),
                     0xCD);
  output.upload();
  plan.run(input.on_device<const T>(), output.on_device<Output>());
  output.download();
  std::vector<Image<Output>> results;
  results.reserve(made.frames);
  for (std::size_t i = 0; i < made.frames; ++i) output.read_frame(i, results.emplace_back(made.frame).data());
  EXPECT_TRUE(output.guard_is_intact());
  return results;
}

template <class T>
Image<T> channel_of(const Image<T>& image, std::size_t channels, std::size_t which) {
  return tabulate<T>({image.size().rows, image.size().cols / channels},
                     [&](std::size_t y, std::size_t x) { return image(y, x * channels + which); });
}

template <class T, class Operation>
void check_channels(const Device& device, Variant variant, const Operation& operation, int channels, BatchSize pixels) {
  SCOPED_TRACE(testing::Message() << channels << " channels of " << format_size(pixels) << ", "
                                  << typeid(Operation).name());
  Random random(pixels.pixels());
  const auto count = static_cast<std::size_t>(channels);
  const BatchSize size(pixels.frames, {pixels.frame.rows, pixels.frame.cols * count});
  const auto frames = unlike_frames<T>(size.frame, size.frames, 0);
  std::vector<Image<T>> planes;
  planes.reserve(size.frames * count);
  for (std::size_t i = 0; i < size.frames * count; ++i)
    planes.push_back(channel_of(frames[i / count], count, i % count));
  const auto together =
      run_anywhere(device, Plan<Operation, T>(device, size, operation, Channels{channels}, variant), frames, random);
  const auto alone = run_anywhere(device, Plan<Operation, T>(device, {planes.size(), pixels.frame}, operation, variant),
                                  planes, random);
  for (std::size_t i = 0; i < alone.size(); ++i) {
    const bool is_image = together.size() == size.frames;
    EXPECT_EQ(is_image ? grid_of(channel_of(together[i / count], count, i % count)) : grid_of(together[i]),
              grid_of(alone[i]));
  }
}

template <class T>
void check_grey(const Device& device, Variant variant, int channels, BatchSize pixels) {
  Random random(pixels.pixels());
  const auto count = static_cast<std::size_t>(channels);
  const BatchSize size(pixels.frames, {pixels.frame.rows, pixels.frame.cols * count});
  const auto frames = unlike_frames<T>(size.frame, size.frames, 0);
  const auto greys = run_anywhere(device, Plan<Grey, T>(device, size, {channels}, variant), frames, random);
  for (std::size_t i = 0; i < pixels.pixels(); ++i) {
    const std::size_t frame = i / pixels.frame.pixels();
    const T* own = frames[frame].data() + i % pixels.frame.pixels() * count;
    const double level = channels < 3 ? own[0] : (299.0 * own[0] + 587.0 * own[1] + 114.0 * own[2]) / 1000;
    ASSERT_NEAR(greys[frame].data()[i % pixels.frame.pixels()], std::integral<T> ? std::floor(level + 0.5) : level,
                1e-4)
        << channels << " channels of " << sizeof(T) << " bytes, pixel " << i;
  }
}

TEST_P(OnEveryTarget, EachChannelComesOutAsItWouldAlone) {
  for (const BatchSize pixels :
       {BatchSize(2, {1, 1}), BatchSize(3, {5, 16}), BatchSize(2, {4, 533}), BatchSize(4, {3, 64})}) {
    for (const int channels : {2, 3, 4}) check_channels<std::uint8_t>(device(), variant(), Median{3}, channels, pixels);
    check_channels<std::uint16_t>(device(), variant(), Median{3}, 3, pixels);
    check_channels<float>(device(), variant(), Median{3}, 4, pixels);
    check_channels<std::uint8_t>(device(), variant(), Downsample<std::uint8_t>{}, 3, pixels);
    check_channels<std::uint8_t>(device(), variant(), Histogram{}, 3, pixels);
    check_channels<std::uint8_t>(device(), variant(), Convert<std::uint8_t, float>{}, 3, pixels);
  }
}

TEST_P(OnEveryTarget, ManyColourFramesTakeTurns) {
  if (variant() == Variant::plain) GTEST_SKIP() << "the turns are the same for both variants";
  const Size frame{256, 3 * 1024};
  const std::size_t frames = device().info().is_gpu ? 701 : 11;
  const Image<std::uint8_t> noise = generate_noise({frame.rows + frames, frame.cols}, 1);
  const DeviceImage<std::uint8_t> input(
      device(), BatchView<const std::uint8_t>(noise.data(), {frames, frame}, frame.cols, frame.cols));
  DeviceImage<std::uint8_t> output(device(), BatchSize(frames, frame));
  Plan(device(), BatchSize(frames, frame), Downsample<std::uint8_t>{1, 0}, Channels{3}).run(input, output);
  Batch<std::uint8_t> copies({frames, frame});
  output.download(copies.view());
  for (std::size_t i = 0; i < frames; ++i)
    EXPECT_EQ(std::memcmp(copies.frame(i).data, &noise(i, 0), frame.pixels()), 0) << i;
}

TEST_P(OnEveryTarget, GreyIsExact) {
  for (const BatchSize pixels : {BatchSize(2, {1, 1}), BatchSize(3, {5, 16}), BatchSize(2, {4, 533})}) {
    for (const int channels : {1, 2, 3, 4}) check_grey<std::uint8_t>(device(), variant(), channels, pixels);
    check_grey<std::uint16_t>(device(), variant(), 4, pixels);
    check_grey<float>(device(), variant(), 3, pixels);
  }
}

TEST_P(OnEveryTarget, SmallCasesOfColour) {
  check_channels<std::uint8_t>(device(), variant(), Sobel{}, 3, {2, {3, 37}});
  check_grey<std::uint8_t>(device(), variant(), 3, {2, {3, 37}});
}

TEST_P(OnEveryTarget, ChannelsMustFillTheRows) {
  EXPECT_THAT([&] { Plan(device(), BatchSize(Size{2, 7}), Sobel{}, Channels{3}); }, refuses("cannot have 3 channels"));
  EXPECT_THAT([&] { Plan(device(), BatchSize(Size{2, 5}), Sobel{}, Channels{5}); }, refuses("from 1 to 4"));
  EXPECT_THAT([&] { Plan(device(), Size{2, 7}, Grey{}); }, refuses("cannot have 3 channels"));
  EXPECT_THAT([&] { Plan(device(), BatchSize(Size{2, 9}), Grey{}, Channels{3}); }, refuses("each channel alone"));
}

}  // namespace
}  // namespace amasia::test
