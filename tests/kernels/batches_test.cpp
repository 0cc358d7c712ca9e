// Each frame of a batch must come out as it would alone, wherever it lies in memory.

#include <tuple>

#include "core/arithmetic.hpp"
#include "tests/kernels/batch_check.hpp"
#include "tests/kernels/targets.hpp"

namespace amasia::test {

DeviceBuffer poisoned_buffer(const Device& device, std::size_t bytes) {
  DeviceBuffer buffer(device, bytes);
  if (bytes > 0) device.runtime()->queue().fill(buffer.bytes().memory.get(), 0xFF, bytes);
  return buffer;
}

void check_every_operation(const Device& device, Variant variant, BatchSize size, Placement (*place)(BatchSize)) {
  constexpr std::size_t kUnlike = 5;
  const std::tuple frames{unlike_frames<std::uint8_t>(size.frame, kUnlike),
                          unlike_frames<std::int16_t>(size.frame, kUnlike), unlike_frames<float>(size.frame, kUnlike)};
  for_each_operation([&]<class Operation>(const Operation& operation) {
    SCOPED_TRACE(typeid(Operation).name());
    BatchCheck(device, variant, operation, size)
        .run(std::get<std::vector<Image<typename Operation::Input>>>(frames), place);
  });
}

namespace {

constexpr std::size_t kCases = 32;

TEST_P(OnEveryTarget, BatchesOfSobel) {
  check_random_batches(device(), variant(), kCases, [](Random&, Size) { return Sobel{}; });
}

TEST_P(OnEveryTarget, BatchesOfHisteq) {
  check_random_batches(device(), variant(), kCases, [](Random&, Size) { return Histeq{}; });
}

TEST_P(OnEveryTarget, BatchesOfHistogram) {
  check_random_batches(device(), variant(), kCases, [](Random&, Size) { return Histogram{}; });
}

// OpenCL compiles a program for each blur, so there are only a few.
template <class T>
Downsample<T> random_downsample(Random& random, Size /*size*/) {
  return random.pick<Downsample<T>>({{2}, {2}, {1}, {3}, {4}, {1, 1.4}, {2, 3}, {5, 0}, {11, 2}});
}

TEST_P(OnEveryTarget, BatchesOfDownsampledBytes) {
  check_random_batches(device(), variant(), kCases, random_downsample<std::uint8_t>);
}

TEST_P(OnEveryTarget, BatchesOfDownsampledFloats) {
  check_random_batches(device(), variant(), kCases, random_downsample<float>);
}

TEST_P(OnEveryTarget, BatchesOfCanny) {
  check_random_batches(device(), variant(), kCases, [](Random& random, Size) {
    return random.pick<Canny>(
        {{}, {20, 1100}, {15, 60, 3, true}, {300, 9000, 5}, {4000, 70000, 7}, {2000, 40000, 7, true}});
  });
}

TEST_P(OnEveryTarget, BatchesOfCannyFromGradients) {
  check_random_batches(device(), variant(), kCases, [](Random& random, Size) {
    return random.pick<CannyFromGradients>({{1000, 60000}, {20000, 31000, true}});
  });
}

TEST_P(OnEveryTarget, BatchesOfSrad) {
  check_random_batches(device(), variant(), kCases, [](Random& random, Size size) {
    Srad srad{static_cast<int>(random.between(0, 5)), random.pick({0.1, 0.5, 1.0})};
    if (random.one_in(2)) {
      const std::size_t top = random.between(0, size.rows - 1);
      const std::size_t left = random.between(0, size.cols - 1);
      srad.roi = Region{top, random.between(top, size.rows - 1), left, random.between(left, size.cols - 1)};
    }
    return srad;
  });
}

// More than a CUDA grid has in y or z.
TEST_P(OnEveryTarget, BatchesOfLargeNumbersOfTinyFrames) {
  check_every_operation(device(), variant(), {70'000, {3, 4}});
}

TEST_P(OnEveryTarget, LargeBatchesOfOddWidth) { check_every_operation(device(), variant(), {300, {130, 517}}); }
TEST_P(OnEveryTarget, LargeBatchesOfAlignedRows) { check_every_operation(device(), variant(), {40, {512, 512}}); }

// A GPU takes these through the chip, if there are enough of them to fill it.
TEST_P(OnEveryTarget, BatchesOfNarrowRowsWithoutGaps) {
  Placement (*const shifted)(BatchSize) = [](BatchSize size) {
    return Placement{size.frame.cols % 15 + 1, size.frame.cols, size.frame.pixels()};
  };
  const auto strips = 600 * static_cast<std::size_t>(device().info().compute_units);
  for (const Size frame : {Size{28, 28}, Size{1, 1}, Size{2, 17}, Size{13, 3}, Size{37, 299}, Size{9, 1366}}) {
    const BatchSize size(strips / (ceil_div(frame.rows, 16) * ceil_div(frame.cols, 16)) + 1, frame);
    const auto bytes = unlike_frames<std::uint8_t>(frame, 5);
    for (const auto place : {packed, shifted}) {
      BatchCheck(device(), variant(), Sobel{}, size).run(bytes, place);
      BatchCheck(device(), variant(), Median{3}, size).run(bytes, place);
      BatchCheck<Median, std::uint16_t>(device(), variant(), {3}, size)
          .run(unlike_frames<std::uint16_t>(frame, 5), place);
    }
  }
}

// At most of these heights a frame ends where a tile of the hysteresis does. At the others, frames may share a tile.
TEST_P(OnEveryTarget, BatchesKeepWeakEdgesApartFromStrongFrames) {
  for (const Size size : {Size{32, 32}, Size{64, 64}, Size{96, 70}, Size{128, 200}, Size{1, 64}, Size{33, 128}}) {
    std::vector<Image<std::uint8_t>> frames;
    for (const std::size_t step : {200U, 20U}) {
      frames.push_back(tabulate<std::uint8_t>(size, [&](std::size_t, std::size_t x) { return x / 16 % 2 * step; }));
    }
    ASSERT_EQ(canny_reference(Canny{50, 50}, frames[1])(0, 15), 255) << "the weak edge is a candidate";
    ASSERT_EQ(canny_reference(Canny{}, frames[1])(0, 15), 0);
    for (const std::size_t count : {3U, 16U}) BatchCheck(device(), variant(), Canny{}, {count, size}).run(frames);
  }
}

}  // namespace
}  // namespace amasia::test
