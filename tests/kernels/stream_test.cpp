#include "amasia/stream.hpp"

#include "amasia/chain.hpp"
#include "amasia/openmp.hpp"
#include "tests/kernels/delayed_device.hpp"
#include "tests/kernels/on_device.hpp"
#include "tests/kernels/targets.hpp"
#include "tests/support/errors.hpp"

namespace amasia::test {
namespace {

/// Frames in host memory, ordinary or pinned, with any gaps.
template <class T>
class HostFrames {
 public:
  HostFrames(const Device& device, BatchSize size, Random& random)
      : place_(random.one_in(2) ? packed(size) : random_placement(random, size, random.between(0, 15))),
        size_(size),
        count_(place_.before + size.frames * place_.frame_stride + size.frame.rows * place_.stride),
        memory_(random.one_in(2) ? device.runtime()->allocate_pinned(count_ * sizeof(T))
                                 : Memory(detail::allocate_host_memory(count_ * sizeof(T)))) {
    std::fill_n(first(), count_, kGuard);
  }

  [[nodiscard]] BatchView<T> view(std::size_t start, std::size_t frames) const {
    return {first() + place_.before + start * place_.frame_stride,
            {frames, size_.frame},
            place_.stride,
            place_.frame_stride};
  }
  [[nodiscard]] BatchView<T> view() const { return view(0, size_.frames); }

  /// Takes the pixels out, and checks that nothing else was written.
  [[nodiscard]] std::vector<T> take() const {
    std::vector<T> samples;
    for (std::size_t row = 0; row < size_.frames * size_.frame.rows; ++row) {
      T* pixels = view().frame(row / size_.frame.rows).row(row % size_.frame.rows);
      samples.insert(samples.end(), pixels, pixels + size_.frame.cols);
      std::fill_n(pixels, size_.frame.cols, kGuard);
    }
    EXPECT_EQ(std::count(first(), first() + count_, kGuard), count_);
    return samples;
  }

  void fill(const std::vector<Image<T>>& frames) const {
    for (std::size_t row = 0; row < size_.frames * size_.frame.rows; ++row) {
      const auto [frame, y] = std::pair(row / size_.frame.rows, row % size_.frame.rows);
      std::copy_n(frames[frame].view().row(y), size_.frame.cols, view().frame(frame).row(y));
    }
  }

 private:
  static constexpr T kGuard = 77;
  [[nodiscard]] T* first() const { return static_cast<T*>(memory_.get()); }

  Placement place_;
  BatchSize size_;
  std::size_t count_;
  Memory memory_;
};

/// A chain with every kind of output, on random frame counts, pieces, pushes and strides.
void expect_one_calls_results(const Device& device, Variant variant, std::uint64_t seed, const Device& judge) {
  Random random(seed);
  const BatchSize size(random.between(1, 30), {random.between(1, 70), random.between(1, 90)});
  const BatchSize values(size.frames, {1, 1});
  const StreamOptions options{.most_frames = random.between(1, 9)};
  SCOPED_TRACE(testing::Message() << "seed " << seed << ", " << format_size(size) << " by " << options.most_frames);
  const auto input = chain_input<std::uint16_t>();
  const auto mask = input.then(Otsu{});
  const Chain chain(input, mask, mask.then(Label{.connectivity = 4}).then(Measure{}, input), mask.second());
  const auto frames = unlike_frames<std::uint16_t>(size.frame, size.frames, seed);

  DeviceImage<std::uint8_t> right_mask(judge, size);
  DeviceImage<std::uint16_t> right_levels(judge, values);
  DeviceTable<Object> right_table(judge, size.pixels());
  Plan(judge, size, chain, variant)
      .run(placed(judge, frames).on_device<const std::uint16_t>(), right_mask, right_table, right_levels);

  const HostFrames<std::uint16_t> from(device, size, random);
  const HostFrames<std::uint8_t> masks(device, size, random);
  const HostFrames<std::uint16_t> levels(device, values, random);
  Stream stream(device, size.frame, chain, variant, options);
  for (const bool is_pushed : {false, true}) {
    std::vector<Object> table;
    from.fill(frames);
    for (std::size_t first = 0, count = 0; first < size.frames; first += count) {
      count = is_pushed ? random.between(0, std::min<std::size_t>(size.frames - first, 11)) : size.frames;
      stream.push(from.view(first, count), masks.view(first, count), table, levels.view(first, count));
      for (std::size_t i = first; i < first + count; ++i) from.view().frame(i)(0, 0) ^= 0xFFFF;  // they are free again
      if (random.one_in(2)) {
        EXPECT_LE(stream.collect(), first + count);
      }
    }
    stream.finish();
    EXPECT_EQ(masks.take(), samples_in(right_mask));
    EXPECT_EQ(levels.take(), samples_in(right_levels));
    EXPECT_TRUE(are_equal(table, right_table.download()));
  }
}

TEST_P(OnEveryTarget, AStreamGivesWhatOneCallGives) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) expect_one_calls_results(device(), variant(), seed, device());
}

TEST_P(OnEveryTarget, AStreamOfAnyOperationHasTheBitsOfOneCall) {
  for_each_operation([&]<class Operation>(const Operation& operation) {
    if constexpr (!std::is_same_v<Operation, CannyFromGradients>) {
      SCOPED_TRACE(AnyOperation(operation).signature().name);
      using In = typename Operation::Input;
      Random random(1);
      const BatchSize size(23, {130, 167});
      const auto frames = unlike_frames<In>(size.frame, size.frames);
      Plan plan(device(), size, operation, variant());
      DeviceImage<OutputOf<Operation>> right(device(), plan.output_batch_size());
      plan.run(placed(device(), frames, packed).template on_device<const In>(), right);
      const HostFrames<In> from(device(), size, random);
      const HostFrames<OutputOf<Operation>> to(device(), plan.output_batch_size(), random);
      from.fill(frames);
      Stream(device(), size.frame, operation, variant(), {.most_frames = 11}).run(from.view(), to.view());
      EXPECT_TRUE(to.take() == samples_in(right));
    }
  });
}

/// One stream takes the frames twice, as calls of different lengths.
template <class Operation>
void expect_one_calls_bits(const Device& device, Variant variant, const Operation& operation, BatchSize size,
                           const StreamOptions& options) {
  SCOPED_TRACE(testing::Message() << format_size(size) << " by " << options.most_frames);
  Random random(size.frames);
  const auto frames = unlike_frames<float>(size.frame, size.frames);
  const HostFrames<float> from(device, size, random);
  from.fill(frames);
  Stream stream(device, size.frame, operation, variant, options);
  for (const std::size_t count : {size.frames, std::size_t{1}}) {
    const BatchSize call(count, size.frame);
    DeviceImage<float> right(device, call);
    Plan(device, call, operation, options.channels, variant)
        .run(DeviceImage<float>(device, from.view(0, count)), right);
    const HostFrames<float> to(device, call, random);
    stream.run(from.view(0, count), to.view());
    EXPECT_TRUE(to.take() == samples_in(right)) << count << " frames";
  }
}

// Each size would get another kernel, or another order of sums, in a piece alone.
TEST_P(OnEveryTarget, AStreamRoundsAsOneCallDoes) {
  const auto expect = [&](const auto& operation, BatchSize size, const StreamOptions& options) {
    expect_one_calls_bits(device(), variant(), operation, size, options);
  };
  const Srad srad{.iterations = 3};
  expect(srad, {7, {150, 171}}, {.most_frames = 2});
  expect(srad, {5, {130, 3 * 131}}, {.channels = {3}, .most_frames = 1});
  expect(Bilateral<float>{}, {3, {40, 77}}, {.most_frames = 1});
  expect(Bilateral<float>{6}, {3, {40, 77}}, {.most_frames = 2});
  if (!device().info().is_gpu) return;
  expect(srad, {3000, {28, 28}}, {.most_frames = 70});
  expect(srad, {100, {224, 224}}, {.most_frames = 3});
  expect(srad, {41, {502, 458}}, {});
  expect(srad, {5, {2160, 2100}}, {});
  for (const std::size_t each : {1U, 17U}) expect(Bilateral<float>{6}, {40, {502, 458}}, {.most_frames = each});
}

TEST_P(OnEveryTarget, AStreamNamesTheFrameWhoseLabelIsRefused) {
  Batch<std::uint32_t> labels({20, {3, 5}});
  std::fill_n(labels.data(), labels.size().pixels(), 1);
  labels.frame(13)(2, 2) = 1U << 30;
  Stream stream(device(), labels.size().frame, Measure{}, variant(), {.most_frames = 4});
  std::vector<Object> table;
  EXPECT_THAT([&] { stream.run(labels, table); }, refuses("in frame 13, a label goes from 0"));
  EXPECT_EQ(table.size(), 12);
  stream.run(labels.frame(0), table);
  EXPECT_EQ(table.back().frame, 0);
}

TEST(AStreamWaitsForWhicheverQueueIsLate, openmp) {
  for (std::uint64_t seed = 0; seed < 36; ++seed)
    expect_one_calls_results(Device(std::make_shared<DelayedDevice>(seed % 3)), Variant::tuned, seed, openmp::open(1));
}

TEST(AStreamsTableGrowsForAChessboard, openmp) {
  Batch<std::uint32_t> labels({7, {60, 70}});
  for (std::size_t i = 0; i < labels.size().pixels(); ++i) labels.data()[i] = static_cast<std::uint32_t>(i % 2 * i);
  for (const Device& device : {openmp::open(2), Device(std::make_shared<DelayedDevice>(2))}) {
    std::vector<Object> table;
    Stream(device, labels.size().frame, Measure{}, Variant::tuned, {.most_frames = 2}).run(labels, table);
    ASSERT_EQ(table.size(), labels.size().pixels() / 2);
    for (std::size_t i = 0; i < table.size(); ++i) ASSERT_EQ(table[i].frame, table[i].label / 4200) << i;
  }
}

TEST(AStreamsMemoryIsBoundedAndAnErrorLeavesNothing, openmp) {
  const auto stand_in = std::make_shared<DelayedDevice>(0, 1 << 20);
  const Device device(stand_in);
  const Image<std::uint8_t> noise = generate_noise({100, 100}, 1);
  Batch<std::uint8_t> edges({400, {100, 100}});
  const auto run = [&](auto& stream, std::size_t frames) {
    const BatchSize size(frames, {100, 100});
    stream.run(BatchView<const std::uint8_t>(noise.data(), size, 100, 0),
               BatchView<std::uint8_t>(edges.data(), size, 100, 10'000));
  };
  {
    Stream stream(device, Size{100, 100}, Sobel{}, Variant::tuned, {.most_frames = 4});
    run(stream, 40);
    const std::size_t usual = stand_in->bytes_in_use();
    run(stream, 400);  // more than the device holds
    EXPECT_EQ(stand_in->bytes_in_use(), usual);
    stand_in->fail_after(5);
    EXPECT_THAT([&] { run(stream, 400); },
                testing::ThrowsMessage<DeviceError>(testing::HasSubstr("in frames 20 to 23, the stand-in failed")));
    EXPECT_TRUE(stand_in->is_idle());
  }
  EXPECT_EQ(stand_in->bytes_in_use(), 0);
  EXPECT_THAT(
      [&] { Stream(device, Size{5000, 5000}, Sobel{}); },
      testing::ThrowsMessage<OutOfDeviceMemory>(testing::HasSubstr("a stream needs 50.0 MB for frames of 5000x5000")));
}

TEST(AStreamRefusesWhatDoesNotFit, openmp) {
  Stream stream(openmp::open(1), Size{4, 6}, Histogram{}, Variant::tuned, {.channels = {3}});
  Batch<std::uint8_t> frames({2, {4, 6}});
  std::fill_n(frames.data(), frames.size().pixels(), 9);
  Batch<std::uint32_t> counts({6, {1, 256}});
  stream.run(frames, counts);
  EXPECT_EQ(counts.frame(5)(0, 9), 8);
  EXPECT_THAT([&] { stream.run(frames.frame(0), counts); },
              refuses("the output is 6x1x256 of u32, but the stream needs 3x1x256"));
  EXPECT_THAT([&] { Stream(openmp::open(1), Size{4, 6}, Sobel{}).run(frames, frames); }, refuses("overlaps"));
}

}  // namespace
}  // namespace amasia::test
