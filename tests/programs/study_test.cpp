#include "tests/programs/programs.hpp"
#include "tests/support/results.hpp"

namespace amasia::test {
namespace {

TEST_F(Programs, ASweepRecordsItsProvenanceAndWritesAReport) {
  ASSERT_EQ(
      run("amasia run --algorithms sobel --devices openmp --variants tuned --sizes 16,20x30 --threads 1 --threads 3 "
          "--cache warm --repeat 3 --verbose --out out"),
      0)
      << printed_;
  EXPECT_THAT(printed_, HasSubstr("THREAD SCALING"));
  const Record all = record("out/results.json");
  ASSERT_EQ(all.results.size(), 4);
  EXPECT_EQ(all.results[3].target.name(), "openmp x3");
  EXPECT_EQ(all.results[3].key.size, (Size{20, 30}));
  EXPECT_EQ(all.results[3].cache, "warm");
  EXPECT_EQ(text_of(all.settings, "threads"), "1,3");
  EXPECT_THAT(text_of(all.machine, "commit"), testing::MatchesRegex("[0-9a-f]{40}|unknown"));
  ASSERT_EQ(all.thumbnails.size(), 1);
  EXPECT_THAT(read_file(folder_ / "out/report.html"), HasSubstr(all.thumbnails[0].output));

  ASSERT_EQ(run("amasia report out/results.json out/results.json --output r.md --charts charts"), 0) << printed_;
  EXPECT_THAT(read_file(folder_ / "r.md"), HasSubstr("| B openmp x3 |"));
  EXPECT_THAT(read_file(folder_ / "charts/roofline-tuned.svg"), testing::StartsWith("<svg xmlns"));
  ASSERT_EQ(run("amasia report out/results.json --output r.tex"), 0) << printed_;
  EXPECT_THAT(read_file(folder_ / "r.tex"), HasSubstr("openmp x3 & tuned & "));
}

TEST_F(Programs, EnergyIsMeasuredOrSaidToBeUnavailable) {
  ASSERT_EQ(run("sobel_openmp 64 64 --repeat 1 --energy --json r.json"), 0) << printed_;
  EXPECT_THAT(printed_,
              HasSubstr(record("r.json").results.at(0).has_energy() ? "J an image" : "not available: no RAPL"));
}

TEST_F(Programs, CompareFailsOnlyOnRequestAndForACause) {
  Record broken{.results = {timed_row(8, 0, 1), {.key = {"canny"}, .message = "crashed"}}};
  write_file(folder_ / "fast.json", {to_json({.results = {timed_row(8, 0, 1)}})});
  write_file(folder_ / "slow.json", {to_json({.results = {timed_row(8, 0, 2), timed_row(9, 0, 2)}})});
  write_file(folder_ / "other.json", {to_json({.results = {timed_row(7, 0, 1)}})});
  write_file(folder_ / "broken.json", {to_json(broken)});

  EXPECT_EQ(run("amasia compare fast.json slow.json"), 0);
  EXPECT_THAT(printed_, testing::ContainsRegex("Not matched\n.*\n +B +cuda:0 +sobel 9x9"));
  EXPECT_THAT(printed_, testing::ContainsRegex("over A's: 2.00 \\(1.33 to 3.00\\): slower\n$"));
  EXPECT_EQ(run("amasia compare fast.json slow.json --fail-if-slower"), 1);
  EXPECT_EQ(run("amasia compare fast.json slow.json --fail-if-slower --tolerance 150"), 0);
  EXPECT_THAT(printed_, testing::ContainsRegex("\nPASSED: [^\n]* 300% slower[^\n]*\n$"));
  EXPECT_EQ(run("amasia compare fast.json slow.json --fail-if-slower --tolerance 50"), 4);
  EXPECT_THAT(printed_, testing::ContainsRegex("3.00 +unclear\n.*\nINCONCLUSIVE: [^\n]*sobel 8x8[^\n]*\n$"));
  EXPECT_EQ(run("amasia compare slow.json fast.json --fail-if-slower"), 0);
  EXPECT_EQ(run("amasia compare fast.json broken.json --fail-if-slower"), 1);
  EXPECT_EQ(run("amasia compare fast.json other.json --fail-if-slower"), 2);
  EXPECT_EQ(run("amasia compare fast.json slow.json --b-target cuda:1"), 2);
  EXPECT_THAT(printed_, HasSubstr("choose from 'cuda:0'"));

  for (const std::string command : {"compare fast.json", "report"}) {
    EXPECT_EQ(run("head -c 200 slow.json >cut.json; amasia " + command + " cut.json"), 2);
    EXPECT_THAT(printed_, HasSubstr("'cut.json' is not a result file that can be read: it is truncated"));
  }
}

TEST_F(Programs, CompareGivesAStarvedRowNoRatio) {
  Record starved{.results = {timed_row(8, 2, 1324)}};
  starved.results[0].waiting_threads = 1;
  write_file(folder_ / "a.json", {to_json(starved)});
  write_file(folder_ / "b.json", {to_json({.results = {timed_row(8, 2, 1)}})});
  EXPECT_EQ(run("amasia compare a.json b.json --fail-if-slower"), 4);
  EXPECT_THAT(printed_, testing::AllOf(testing::ContainsRegex("1.00 s +- +- +starved\n"), Not(HasSubstr("faster"))));
}

TEST_F(Programs, AnErrorQuotesLittleOfAFile) {
  Record record{.results = {timed_row(8, 0, 1)}};
  record.results[0].target.backend = std::string(100'000, 'x');
  write_file(folder_ / "r.json", {to_json(record)});
  EXPECT_EQ(run("amasia compare r.json r.json --a-target cuda:0"), 2);
  EXPECT_THAT(printed_, testing::AllOf(HasSubstr("has no target"), testing::SizeIs(testing::Lt(1100))));
}

#ifdef AMASIA_MPIEXEC
/// Two local ranks of Open MPI over loopback. The fault is the second's alone.
class TwoRanks : public FaultySuite {
 protected:
  int run_ranks(const std::string& fault, const std::string& options = "") {
    return run_with(fault, "--mpi " + options,
                    "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 "
                    "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,tcp "
                    "OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_oob_tcp_if_include=lo timeout 120 " AMASIA_MPIEXEC
                    " -n 2 --bind-to none "
                    R"(sh -c 'test "$OMPI_COMM_WORLD_RANK" = 1 || unset AMASIA_FAULT; exec "$@"' rank)");
  }
};

TEST_F(TwoRanks, ShareTheCoresAndGatherOneRecord) {
  ASSERT_EQ(run_ranks("none", "--variants tuned --launches 2"), 0) << printed_;
  const Record all = record("out/results.json");
  ASSERT_EQ(all.results.size(), 4);
  EXPECT_THAT(all.results, testing::Each(testing::Property(&Result::launches, 2)));
  EXPECT_EQ(all.ranks.size(), 2);
  EXPECT_EQ(all.results[1].place().rank, 1);
  EXPECT_EQ(all.results[1].host, text_of(all.machine, "host"));
  ASSERT_EQ(run("env -u OMP_NUM_THREADS nproc"), 0);
  EXPECT_LE(all.results[0].target.threads + all.results[1].target.threads, std::max(2, std::stoi(printed_)));

  ASSERT_EQ(run_ranks("crash", "--resume"), 0) << "nothing is left to run";
  EXPECT_EQ(record("out/results.json").results.at(3).compute, all.results[3].compute);
}

TEST_F(TwoRanks, GoOnWhenOneCrashesOrHangs) {
  EXPECT_EQ(run_ranks("crash", "--variants tuned"), 3) << printed_;
  EXPECT_EQ(statuses(), "verified failed verified failed ");
  EXPECT_EQ(run_ranks("hang", "--variants tuned --timeout 8 --overwrite"), 3) << printed_;
  EXPECT_EQ(statuses(), "verified failed verified failed ");
  EXPECT_EQ(run_ranks("greedy", "--variants tuned --overwrite"), 0) << "this one ends before they meet";
  EXPECT_EQ(statuses(), "verified skipped verified skipped ");
}

TEST_F(TwoRanks, AllStopWhenOneCannotStart) {
  EXPECT_EQ(run("mkdir out; echo kept >out/results.json"), 0);
  EXPECT_EQ(run_ranks("none"), 2);
  EXPECT_THAT(printed_, HasSubstr("rank 0: 'out/results.json' exists"));
}
#else
TEST_F(Programs, MpiIsRefusedByABuildWithoutIt) {
  EXPECT_EQ(run("amasia run --mpi"), 2);
  EXPECT_THAT(printed_, HasSubstr("needs a build with MPI"));
}
#endif

}  // namespace
}  // namespace amasia::test
