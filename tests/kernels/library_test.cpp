#include <array>
#include <future>
#include <numeric>
#include <thread>

#include "amasia/canny.hpp"
#include "amasia/openmp.hpp"
#include "amasia/sobel.hpp"
#include "core/host/stopwatch.hpp"
#include "core/planning/tiny_images.hpp"
#include "core/plans/any_plan.hpp"
#include "harness/algorithms/sobel.hpp"
#include "harness/inputs/source.hpp"
#include "harness/timing/timer.hpp"
#include "tests/kernels/batch_check.hpp"
#include "tests/kernels/targets.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/images.hpp"

namespace amasia::test {
namespace {

using Bytes = DeviceImage<std::uint8_t>;

TEST_P(OnEveryTarget, PlansRefuseImagesThatDoNotSuitThem) {
  Plan<Sobel> plan(device(), {8, 8}, {}, variant());
  Bytes right(device(), Size{8, 8});
  Bytes wrong(device(), Size{8, 9});
  Bytes elsewhere(openmp::open(1), Size{8, 8});
  EXPECT_THAT([&] { plan.run(wrong, right); }, refuses("the input is 8x9, but the plan needs 8x8"));
  EXPECT_THAT([&] { plan.run(right, wrong); }, refuses("the output is 8x9"));
  EXPECT_THAT([&] { plan.run(elsewhere, right); }, refuses("another device"));
  EXPECT_THAT([&] { plan.run(right, right); }, refuses("overlaps"));
  EXPECT_THAT([&] { right.upload(generate_noise({9, 8}, 1)); }, refuses("the host image is 9x8"));
  EXPECT_THAT([&] { Plan<Sobel>(device(), {0, 8}); }, refuses("empty"));
}

TEST_P(OnEveryTarget, RectanglesOfOneImageMayLieSideBySideButNotOverlap) {
  const Size half{3, 3};
  Bytes both(device(), image_of<std::uint8_t>({{0, 0, 9, 1, 1, 1}, {0, 0, 9, 1, 1, 1}, {0, 0, 9, 1, 1, 1}}));
  Plan<Sobel> plan(device(), half, {}, variant());
  plan.run(both.view().crop(0, 0, half), both.view().crop(0, 3, half));
  EXPECT_EQ(grid_of(both.download()), (Levels{{0, 0, 9, 0, 0, 0}, {0, 0, 9, 0, 36, 0}, {0, 0, 9, 0, 0, 0}}));
  EXPECT_THAT([&] { plan.run(both.view().crop(0, 0, half), both.view().crop(0, 2, half)); }, refuses("overlaps"));
  EXPECT_THAT([&] { return both.view().crop(1, 0, half); }, refuses("does not fit"));
}

TEST_P(OnEveryTarget, FramesOfOneBatchMayBeChosenButNotOverlap) {
  const Size size{5, 7};
  Bytes batch(device(), BatchSize(4, size));
  const Batch<std::uint8_t> too_few({3, size});
  Plan<Sobel> plan(device(), BatchSize(2, size), {}, variant());
  const auto two_from = [&](std::size_t first) { return batch.view().frames(first, 2); };
  EXPECT_THAT([&] { plan.run(two_from(0), two_from(1)); }, refuses("overlaps"));
  EXPECT_THAT([&] { plan.run(batch.view().frames(0), two_from(2)); }, refuses("the input is 5x7, but"));
  EXPECT_THAT([&] { return two_from(3); }, refuses("do not fit in the batch of 4"));
  EXPECT_THAT([&] { batch.upload(too_few.view()); }, refuses("the host image is 3x5x7"));
  EXPECT_THAT([&] { return batch.download(); }, refuses("the device image is 4x5x7"));
  EXPECT_THAT([&] { Plan<Sobel>(device(), BatchSize(0, size)); }, refuses("frames"));

  Batch<std::uint8_t> frames(batch.batch_size());
  const Image<std::uint8_t> noise = generate_noise({4 * size.rows, size.cols}, 1);
  std::copy_n(noise.data(), noise.size().pixels(), frames.data());
  batch.upload(frames.view());
  plan.run(two_from(2), two_from(0));
  batch.download(frames.view());
  for (std::size_t i = 0; i < 2; ++i) {
    EXPECT_THAT(std::span(frames.frame(i).data, size.pixels()),
                testing::ElementsAreArray(sobel_reference(Sobel{}, frames.frame(i + 2)).data(), size.pixels()));
  }
}

// NOLINTBEGIN(bugprone-use-after-move)
TEST_P(OnEveryTarget, WhatHasBeenMovedFromIsRefused) {
  Device handle = device();
  Bytes image(handle, Size{1, 1});
  Bytes output(handle, Size{1, 1});
  Plan<Histeq> plan(handle, {1, 1}, {}, variant());
  const Device new_handle = std::move(handle);
  Bytes new_image = std::move(image);
  Plan<Histeq> new_plan = std::move(plan);
  const Image<std::uint8_t> pixel = image_of<std::uint8_t>({{7}});

  EXPECT_THAT([&] { Plan<Sobel>(handle, {1, 1}); }, refuses("the device has been moved from"));
  EXPECT_THAT([&] { plan.run(new_image, output); }, refuses("the plan has been moved from"));
  EXPECT_THAT([&] { return plan.scratch_bytes(); }, refuses("the plan has been moved from"));
  EXPECT_THAT([&] { new_plan.run(image, output); }, refuses("the device image has been moved from"));
  EXPECT_THAT([&] { new_plan.run(output, image); }, refuses("the device image has been moved from"));
  EXPECT_THAT([&] { image.upload(pixel); }, refuses("the device image has been moved from"));
  EXPECT_THAT([&] { return image.download(); }, refuses("the device image has been moved from"));

  image = Bytes(new_handle, pixel);
  new_plan.run(image, new_image);
  EXPECT_EQ(grid_of(new_image.download()), Levels{{7}});
}
// NOLINTEND(bugprone-use-after-move)

TEST_P(OnEveryTarget, ThreadsMayEachUseADeviceOfTheirOwn) {
  const Image<std::uint8_t> image = generate_scene({150, 200}, 1);
  const Levels expected = grid_of(apply(Canny{}, image));
  const auto find_edges = [&](const Device& own) {
    Plan<Canny> plan(own, image.size(), {}, variant());
    Bytes edges(own, image.size());
    for (int i = 0; i < 10; ++i) plan.run(Bytes(own, image), edges);
    return grid_of(edges.download());
  };
  // Each is opened on this thread, and handed to another.
  const std::array devices = {GetParam().open(), GetParam().open(), GetParam().open()};
  std::array<std::future<Levels>, 3> results;
  for (std::size_t i = 0; i < 3; ++i) results.at(i) = std::async(std::launch::async, find_edges, devices.at(i));
  for (std::future<Levels>& result : results) EXPECT_EQ(result.get(), expected);
}

TEST_P(OnEveryTarget, TimesComeBackForEachRegion) {
  Runtime& runtime = *device().runtime();
  const auto instruments = backend_of(device()).instruments(device());
  constexpr std::size_t kBytes = 1 << 20;
  const Memory from = runtime.allocate(kBytes);
  const Memory to = runtime.allocate(kBytes);
  const Work wait_and_copy = [&] {
    device().synchronize();
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    instruments->copy(from.get(), to.get(), kBytes);
  };
  const std::array<Work, 3> regions = {[&] { runtime.queue().fill(from.get(), 7, kBytes); }, wait_and_copy,
                                       [&] { instruments->read(to.get(), kBytes); }};
  Timer timer(*instruments);
  const Stopwatch clock;
  const std::vector<double> seconds = timer.by_one_clock([&] { return timer.time(regions); });
  // A device's clock may run a little faster or slower than the host's.
  EXPECT_LE(std::accumulate(seconds.begin(), seconds.end(), 0.0), 1.05 * clock.elapsed());
  EXPECT_THAT(seconds, testing::ElementsAre(testing::Gt(0), testing::Gt(0.009), testing::Gt(0)));

  Image<std::uint8_t> copied({1, kBytes});
  detail::download(runtime, {&runtime, to.get(), 0, kBytes, SampleType::u8, copied.size()},
                   detail::host_surface(copied.view()));
  EXPECT_EQ(std::count(copied.data(), copied.data() + kBytes, 7), kBytes);
}

TEST_P(OnEveryTarget, ADeviceSurvivesARequestThatItCannotHold) {
  EXPECT_THROW(device().runtime()->allocate(std::size_t{1} << 60), OutOfDeviceMemory);
  EXPECT_EQ(grid_of(apply(Sobel{}, image_of<std::uint8_t>({{5}}))), Levels{{0}});
}

// Small enough for a simulator, and of sizes that fit no vector, strip or tile. No buffer has a byte after its last
// pixel.
template <class T = void, class Operation>
void check_small_cases(const Device& device, Variant variant, const Operation& operation, Size large = {37, 69}) {
  SCOPED_TRACE(typeid(Operation).name());
  using Input = std::conditional_t<std::is_void_v<T>, typename Operation::Input, T>;
  BatchCheck<Operation, Input> image(device, variant, operation, large);
  image.run(unlike_frames<Input>(large, 2, 0), aligned);
  image.run(unlike_frames<Input>(large, 2, 0), ragged);
  const Size small{11, 23};
  BatchCheck<Operation, Input>(device, variant, operation, {3, small}).run(unlike_frames<Input>(small, 3, 3), packed);
}

/// For the tuned variants that hand tiny images to the plain kernels.
constexpr Size kNeverTiny{31, 69};
static_assert(!is_tiny({1, kNeverTiny}, kNeverTiny.pixels()));

TEST_P(OnEveryTarget, SmallCasesOfEveryKernel) {
  const auto check = [&](const auto&... arguments) { check_small_cases(device(), variant(), arguments...); };
  check(Srad{.iterations = 2, .roi = Region{3, 10, 5, 21}});
  check(Sobel{}, kNeverTiny);
  check(Histeq{}, kNeverTiny);
  check(Histogram{});
  check(Downsample<std::uint8_t>{});
  check(Downsample<float>{}, kNeverTiny);
  check(Downsample<float>{.factor = 3}, kNeverTiny);
  check(Downsample<std::uint8_t>{.factor = 5});
  check(Canny{.high = 1100});
  check(Canny{.low = 9000, .high = 40000, .aperture = 7, .l2 = true});
  check(CannyFromGradients{.low = 20000, .high = 60000});
  check(Median{3}, kNeverTiny);
  check(Bilateral<std::uint8_t>{.radius = 2});
  check(Bilateral<float>{.radius = 1});
  check(Bilateral<float>{.radius = 5});
  check(Label{.threshold = 128});
  check(Label{.threshold = 128}, Size{87, 69});  // more words than one group takes
  check(Label{.threshold = 100, .connectivity = 4});
  check(Convert<std::uint16_t, float>{.high = 65535});
  check(Convert<float, std::uint8_t>{});
}

// They are just enough for a GPU of one compute unit to take them through its local memory.
TEST_P(OnEveryTarget, SmallCasesOnTheChip) {
  const Size narrow{7, 17};
  BatchCheck(device(), variant(), Sobel{}, {257, narrow}).run(unlike_frames<std::uint8_t>(narrow, 3));
  BatchCheck(device(), variant(), Median{3}, {257, narrow}).run(unlike_frames<std::uint8_t>(narrow, 3));
  const Size tall{50, 59};
  BatchCheck(device(), variant(), Bilateral<std::uint8_t>{.radius = 5}, {2, tall})
      .run(unlike_frames<std::uint8_t>(tall, 2, 3));
}

TEST_P(OnEveryTarget, SmallCasesOfOtherTypes) {
  check_small_cases<std::uint16_t>(device(), variant(), Median{3}, kNeverTiny);
  check_small_cases<float>(device(), variant(), Median{3}, kNeverTiny);
  check_small_cases<std::uint16_t>(device(), variant(), Label{.threshold = 30000});
  check_small_cases(device(), variant(), Downsample<std::uint16_t>{}, kNeverTiny);
  check_small_cases(device(), variant(), Bilateral<std::uint16_t>{.radius = 1, .sigma_range = 9000});
  check_small_cases(device(), variant(), Convert<std::int16_t, std::uint16_t>{-32768, 32767});
  BatchCheck<Histogram, std::uint16_t>(device(), variant(), {}, Size{9, 31})
      .run(unlike_frames<std::uint16_t>({9, 31}, 1, 0), ragged);
}

TEST_P(OnEveryTarget, SmallCasesOfAWideMedian) {
  BatchCheck<Median, std::uint16_t>(device(), variant(), {9}, Size{3, 35})
      .run(unlike_frames<std::uint16_t>({3, 35}, 1, 0), ragged);
}

TEST_P(OnEveryTarget, SmallCasesOfTheLargestMedian) { check_small_cases(device(), variant(), Median{7}, kNeverTiny); }

TEST_P(OnEveryTarget, TunedVariantsKeepToTheirScratchBounds) {
  if (variant() == Variant::plain) GTEST_SKIP() << "only the tuned variants have bounds";
  const Size size{2048, 2048};
  const auto bytes_a_pixel = [&](const std::string& algorithm, const Arguments& arguments = {}) {
    const Problem problem = find_algorithm(algorithm).configure(arguments).at(size);
    const AnyPlan plan = allocated_plan(device(), problem.operation, size, name_of(variant()));
    return static_cast<double>(plan.workspace().own_bytes()) / static_cast<double>(size.pixels());
  };
  EXPECT_LE(bytes_a_pixel("srad"), 4.04) << "one float image, with its rows' padding and the blocks' sums";
  EXPECT_THAT(bytes_a_pixel("canny"), testing::AllOf(testing::Ge(0.25), testing::Le(2))) << "at least two bit planes";
  EXPECT_THAT(bytes_a_pixel("label"), testing::AllOf(testing::Ge(2), testing::Le(5)));
  // A CPU thread's state, which does not grow with the image's height.
  const double for_threads = device().info().threads * (100 << 10) / static_cast<double>(size.pixels());
  EXPECT_LE(bytes_a_pixel("median") + bytes_a_pixel("bilateral"), for_threads);
  for (const char* algorithm : {"sobel", "histeq", "downsample"})
    EXPECT_LT(bytes_a_pixel(algorithm), 0.05) << algorithm;
  EXPECT_LT(bytes_a_pixel("downsample", {{"factor", "5"}}), 0.05);
}

}  // namespace
}  // namespace amasia::test
