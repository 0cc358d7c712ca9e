#include <sched.h>

#include "harness/records/flags.hpp"
#include "harness/records/launches.hpp"
#include "tests/programs/programs.hpp"

namespace amasia::test {
namespace {

TEST_F(FaultySuite, LaunchesAreInterleavedAndResumeWhereTheyStopped) {
  ASSERT_EQ(run_with("'4 interrupt'", "--variants tuned --launches 2 --label old"), 130) << printed_;
  const Record cut = record("out/results.json");
  EXPECT_EQ(cut.results.at(0).launches(), 2);
  EXPECT_EQ(cut.results.at(1).launches(), 1);
  ASSERT_EQ(run("cp out/results.json cut.json; ./amasia run --resume --out out --label new"), 0) << printed_;
  const Record all = record("out/results.json");
  ASSERT_EQ(all.results.size(), 2);
  EXPECT_EQ(all.results[0].compute, cut.results[0].compute);
  EXPECT_THAT(launch_medians(all.results[1]), testing::ElementsAre(cut.results[1].compute.at(0), testing::Gt(0)));
  EXPECT_THAT(launch_copy_rates(all.results[1]),
              testing::ElementsAre(testing::Ne(all.results[0].copy_rates.at(0)), testing::Gt(0)));

  EXPECT_EQ(run("amasia compare out/results.json cut.json --fail-if-slower"), 1);
  EXPECT_THAT(printed_,
              testing::AllOf(HasSubstr("old / new"), testing::ContainsRegex("\nFAILED: old was interrupted[^\n]*\n$")));
}

TEST_F(FaultySuite, EveryLaunchIsVerified) {
  EXPECT_EQ(run_with("'3 pixel'", "--variants tuned --launches 3"), 1) << printed_;
  EXPECT_EQ(statuses(), "wrong verified ");
  EXPECT_THAT(printed_, HasSubstr("WRONG: in launch 2, 1 pixel differs"));
  EXPECT_EQ(read_file(folder_ / "launches"), ".....") << "the wrong row has no third";
}

TEST_F(Programs, ThreadsThatShareACoreAreFlagged) {
  if (!std::filesystem::exists("/proc/self/schedstat")) GTEST_SKIP() << "this kernel does not count waits";
  ASSERT_EQ(run("taskset -c " + std::to_string(sched_getcpu()) + " sobel_openmp 512 512 4 --repeat 3 --json r.json"),
            0);
  EXPECT_THAT(flags_of(record("r.json").results.at(0)), testing::Contains("starved"));
}

#ifdef AMASIA_FAKE_PROFILER
TEST_F(Programs, AProfilerSeesTheStagesByName) {
  ASSERT_EQ(run("NVTX_INJECTION64_PATH='" AMASIA_FAKE_PROFILER "' srad_openmp 1 0.5 9 9 --once"), 0);
  EXPECT_THAT(printed_, testing::ContainsRegex("<extract>(<[a-z ]+>)+<compress>"));
}
#endif

}  // namespace
}  // namespace amasia::test
