#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <thread>

#include "amasia/backends.hpp"
#include "amasia/openmp.hpp"
#include "core/host/host_memory.hpp"
#include "core/host/processor.hpp"
#include "core/text/format.hpp"
#include "core/text/parse.hpp"
#include "core/text/text.hpp"
#include "harness/algorithms/algorithm.hpp"
#include "harness/inputs/source.hpp"
#include "harness/records/base64.hpp"
#include "harness/timing/measurement.hpp"
#include "harness/verification.hpp"
#include "tests/support/images.hpp"

namespace amasia::test {
namespace {

TEST(Verification, NamesTheFirstBadPixel) {
  const Agreement agreement =
      compare_images(image_of<std::uint8_t>({{1, 2}, {9, 5}}), image_of<std::uint8_t>({{1, 2}, {3, 4}}), 0);
  EXPECT_EQ(describe(agreement), "2 pixels differ; row 1, column 0 is 9, expected 3");
  EXPECT_EQ(agreement.max_difference, 6);
}

TEST(Verification, NamesTheFrameOfAnyFault) {
  Random random(1);
  for (int trial = 0; trial < 50; ++trial) {
    const Shape shape{{random.between(1, 200), random.between(1, 200)}, SampleType::u8, random.between(2, 9)};
    const AnyImage expected = load({.pattern = "constant"}, shape);
    const AnyImage got = load({.pattern = "constant"}, shape);
    const std::array at = {random.between(0, shape.frames - 1), random.between(0, shape.size.rows - 1),
                           random.between(0, shape.size.cols - 1)};
    ++got.view<std::uint8_t>().frame(at[0])(at[1], at[2]);
    EXPECT_THAT(
        describe(compare_images(got, expected, 0)),
        testing::StartsWith(fmt::format("1 pixel differs; frame {}, row {}, column {} is", at[0], at[1], at[2])));
  }
}

TEST(Verification, AllowsTheToleranceAndNeverANan) {
  const auto holds = [](double got) {
    return compare_images(image_of<float, double>({{got}}), image_of<float>({{1}}), 0.25).holds();
  };
  EXPECT_TRUE(holds(1.25));
  EXPECT_FALSE(holds(1.26));
  EXPECT_FALSE(holds(std::nan("")));
}

TEST(Statistics, MatchWorkedExamples) {
  EXPECT_EQ(median({4, 1, 3, 2}), 2.5);
  EXPECT_EQ(spread({1, 2, 4, 5, 100}), 0.75);
  EXPECT_FALSE(is_steady(Samples(19, 1.0)));
  EXPECT_TRUE(is_steady(Samples(20, 1.0)));
}

TEST(Statistics, TheMediansIntervalCoversItAtLeast95TimesIn100) {
  Random random(1);
  int covered = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    Samples samples(random.between(6, 60));
    for (double& sample : samples) sample = static_cast<double>(random.between(0, 1'000'000));
    const auto [low, high] = median_interval(samples);
    covered += low <= 500'000 && 500'000 <= high ? 1 : 0;
  }
  EXPECT_THAT(covered, testing::AllOf(testing::Ge(1890), testing::Le(1975)));
}

TEST(Trials, CountOnlyTheComputeStagesAndPoisonTheOutput) {
  const Problem problem = find_algorithm("srad").configure({}).at({2, 2});
  const Device device = openmp::open(1);
  const auto instruments = openmp::backend().instruments(device);
  Timer timer(*instruments);
  Trial trial(timer, problem, image_of<float>({{1, 2}, {3, 4}}));
  std::string order;
  const auto stage = [&](const char* name) {
    return Stage{name, [&order, name](const Operands&) { order += name[0]; }};
  };
  const Measurement measured =
      measure(trial, {stage("extract"), stage("a"), stage("b"), stage("compress")}, {.count = 2}, nullptr);

  std::vector<std::string> names;
  names.reserve(measured.stages.size());
  for (const StageTime& time : measured.stages) names.push_back(time.name);
  EXPECT_THAT(names, testing::ElementsAre("upload", "extract", "compute: a", "compute: b", "compress", "download"));
  EXPECT_EQ(measured.compute.size(), 2);
  EXPECT_EQ(order, "eabceabceabceabceabc");
  EXPECT_LT(measured.output.view<float>().frame(0)(1, 1), -1e8);
}

TEST(Trials, TakeALongExecutionsComputeTimeFromItsStages) {
  const Problem problem = find_algorithm("srad").configure({}).at({1, 1});
  const Device device = openmp::open(1);
  const auto instruments = openmp::backend().instruments(device);
  Timer timer(*instruments);
  Trial trial(timer, problem, image_of<float>({{1}}));
  int executions = 0;
  const auto wait = [&](const Operands& images) {
    std::this_thread::sleep_for(std::chrono::duration<double>(kLongExecutionSeconds));
    if (executions++ == 0) *view_of<float>(images.output()).data = 1;
  };
  const Measurement measured = measure(trial, {{"wait", wait}}, {.budget_seconds = 0.1, .fewest = 1}, nullptr);

  EXPECT_EQ(executions, 2);
  EXPECT_THAT(measured.compute, testing::ElementsAre(testing::Ge(kLongExecutionSeconds)));
  EXPECT_LT(measured.output.view<float>().frame(0)(0, 0), -1e8);  // the warm-up's output does not count
}

Levels levels_of(const AnyImage& frames, std::size_t index) {
  const ImageView<const std::uint8_t> frame = frames.view<const std::uint8_t>().frame(index);
  return grid_of(tabulate<std::uint8_t>(frame.size, frame));
}

TEST(Inputs, ResizingRepeatsAndCrops) {
  EXPECT_EQ(levels_of(resize(image_of<std::uint8_t>({{1, 2, 3}, {4, 5, 6}}), Size{3, 2}), 0),
            (Levels{{1, 2}, {4, 5}, {1, 2}}));
}

TEST(Inputs, FramesCycleThroughTheImagesAndRollEachRound) {
  Random random(1);
  for (int trial = 0; trial < 50; ++trial) {
    const Shape own{{random.between(1, 9), random.between(1, 9)}, SampleType::u8, random.between(1, 3)};
    const BatchSize size(random.between(own.frames, 30), {random.between(1, 20), random.between(1, 20)});
    const AnyImage images = load({.pattern = "noise", .seed = 7}, own);
    const AnyImage frames = resize(images, size);
    const std::size_t i = random.between(0, size.frames - 1);
    const Image<std::uint8_t> image = generate_noise(own.size, 7 + i % own.frames);
    const auto rolled = [&](std::size_t y, std::size_t x) {
      return image((y + i / own.frames) % own.size.rows, (x + i / own.frames) % own.size.cols);
    };
    EXPECT_EQ(levels_of(frames, i), grid_of(tabulate<std::uint8_t>(size.frame, rolled))) << "trial " << trial;
  }
}

// Published results name their inputs by seed, so a pattern must never change.
TEST(Inputs, PatternsAreTheSameBytesEverywhere) {
  const auto sum = [](const char* pattern, std::uint64_t seed) {
    return checksum(load({.pattern = pattern, .seed = seed}, {{500, 700}}));
  };
  EXPECT_EQ(sum("scene", 1), "04ed3ddecc10aa63");
  EXPECT_EQ(sum("speckle", 1), "1ca1ac3051431a10");
  EXPECT_EQ(sum("noise", 1), "15a624f4c6d2f4eb");
  EXPECT_NE(sum("scene", 2), sum("scene", 1));
}

TEST(ParallelRows, UseTheRememberedCoresAfterTheCallerIsBound) {
  const auto allowed = [] {
    cpu_set_t cores{};
    sched_getaffinity(0, sizeof(cores), &cores);
    return CPU_COUNT(&cores);
  };
  remember_cores();
  int in_last_band = 0;
  std::jthread([&] {
    cpu_set_t one{};
    CPU_SET(static_cast<std::size_t>(sched_getcpu()), &one);
    sched_setaffinity(0, sizeof(one), &one);
    for_each_row({2, 100'000}, [&](std::size_t y) {
      if (y == 1) in_last_band = allowed();
    });
  }).join();
  EXPECT_EQ(in_last_band, allowed());
}

TEST(ParallelPieces, CoverEveryIndexOnce) {
  constexpr std::size_t kPiece = 70'000;
  for (const std::size_t total : {std::size_t{0}, std::size_t{1}, kPiece, kPiece + 1, (9 * kPiece) - 1}) {
    std::vector<std::uint8_t> visits(total + kPiece);
    for_each_piece(total, kPiece, [&](std::size_t first, std::size_t count) {
      for (std::size_t i = first; i < first + count; ++i) ++visits[i];
    });
    std::vector<std::uint8_t> once(total, 1);
    once.resize(visits.size());
    EXPECT_TRUE(visits == once) << total;
  }
}

TEST(HostMemory, SaysHowMuchWasNeeded) {
  EXPECT_THAT([] { require_host_memory(900'000'000'000'000); },
              testing::ThrowsMessage<std::bad_alloc>(testing::HasSubstr("900 TB more is needed")));
}

TEST(HostMemory, KeepsWithinTheLimitOnAddresses) {
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  const std::shared_ptr<void> restore(nullptr, [before = limit](void*) { setrlimit(RLIMIT_AS, &before); });
  limit.rlim_cur = std::stoul(first_line_of("/proc/self/statm")) * static_cast<rlim_t>(getpagesize()) + 100'000'000;
  setrlimit(RLIMIT_AS, &limit);
  getrlimit(RLIMIT_AS, &limit);
  if (limit.rlim_cur == RLIM_INFINITY) GTEST_SKIP() << "this system ignores the limit, as qemu does";
  EXPECT_THAT([] { require_host_memory(200'000'000); },
              testing::ThrowsMessage<std::bad_alloc>(testing::ContainsRegex("and (100|9[0-9.]+) MB is available")));
}

TEST(Text, Base64MatchesWorkedExamples) {
  EXPECT_EQ(base64("f"), "Zg==");
  EXPECT_EQ(base64("fo"), "Zm8=");
  EXPECT_EQ(base64("foo\xFF\xFE\xFD"), "Zm9v//79");
}

TEST(Text, AmountsHaveThreeDigits) {
  EXPECT_EQ(format_seconds(49.84e-6), "49.8 us");
  EXPECT_EQ(format_seconds(999.7e-6), "1.00 ms");
  EXPECT_EQ(format_seconds(1234), "1234 s");
  EXPECT_EQ(format_amount(3.1e12, "B/s"), "3.10 TB/s");
  EXPECT_EQ(parse_size("1080x1920"), (Size{1080, 1920}));
}

}  // namespace
}  // namespace amasia::test
