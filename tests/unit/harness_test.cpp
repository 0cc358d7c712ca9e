#include <gmock/gmock.h>
#include <sched.h>

#include <cmath>
#include <thread>

#include "amasia/openmp.hpp"
#include "core/format.hpp"
#include "core/host_memory.hpp"
#include "core/parse.hpp"
#include "core/text.hpp"
#include "harness/inputs/source.hpp"
#include "harness/measurement.hpp"
#include "harness/records/base64.hpp"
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
  Trial trial(openmp::open(1), problem, image_of<float>({{1, 2}, {3, 4}}));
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
  EXPECT_LT(std::get<Image<float>>(measured.output)(1, 1), -1e8);
}

TEST(Inputs, ResizingRepeatsAndCrops) {
  const AnyImage resized = resize(image_of<std::uint8_t>({{1, 2, 3}, {4, 5, 6}}), {3, 2});
  EXPECT_EQ(grid_of(std::get<Image<std::uint8_t>>(resized)), (Levels{{1, 2}, {4, 5}, {1, 2}}));
}

// Published results name their inputs by seed, so a pattern must never change.
TEST(Inputs, PatternsAreTheSameBytesEverywhere) {
  const auto sum = [](const char* pattern, std::uint64_t seed) {
    return checksum(load({.pattern = pattern, .seed = seed}, {500, 700}, false));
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

TEST(HostMemory, SaysHowMuchWasNeeded) {
  EXPECT_THAT([] { require_host_memory(900'000'000'000'000); },
              testing::ThrowsMessage<std::bad_alloc>(testing::HasSubstr("900 TB more is needed")));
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
