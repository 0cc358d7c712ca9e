#include "core/text/text.hpp"
#include "harness/algorithms/algorithm.hpp"
#include "tests/programs/programs.hpp"

namespace amasia::test {
namespace {

TEST_F(Programs, TheSuiteVerifiesEveryAlgorithmOnEveryDevice) {
  ASSERT_EQ(run("amasia generate --size 40x50 --output 'a b;$c.pgm' && "
                "amasia run --input 'a b;$c.pgm' --variants tuned --repeat 1 --out out"),
            0)
      << printed_;
  const Record all = record("out/results.json");
  EXPECT_TRUE(all.complete);
  EXPECT_THAT(all.results, testing::Each(testing::Field(&Result::status, Status::verified)));
  EXPECT_THAT(all.results, testing::Each(testing::Field(&Result::input, "a b;$c.pgm")));
  for (const Algorithm& algorithm : algorithms()) {
    EXPECT_THAT(all.results,
                testing::Contains(testing::Field(&Result::key, testing::Field(&CaseKey::algorithm, algorithm.name))));
  }
  EXPECT_EQ(all.cross_checks.empty(), all.results.back().target.backend == "openmp");
  EXPECT_EQ(
      std::ranges::any_of(all.results, [](const Result& row) { return row.link && row.link->latency_seconds > 0; }),
      !all.cross_checks.empty());
  EXPECT_THAT(
      printed_,
      testing::ContainsRegex(
          "\nCOMPUTE TIMES.*\nNo score.*results are verified.\nSaved in out\nThe report is out/report.html\n$"));
  EXPECT_THAT(printed_, HasSubstr("canny 16x67x93, packed"));
  EXPECT_EQ(split(read_file(folder_ / "out/results.csv"), '\n').size(), all.results.size() + 2);
}

TEST_F(Programs, TheBenchmarkBinaryVerifiesAndCompares) {
  ASSERT_EQ(run("amasia_bench --size 64 --benchmark_filter='canny.*openmp' --benchmark_min_time=0.0001 "
                "--benchmark_out=b.json --peers p.json"),
            0)
      << printed_;
  EXPECT_THAT(printed_, testing::ContainsRegex("canny 64x64\n +openmp +[0-9]"));
  EXPECT_THAT(read_file(folder_ / "b.json"), testing::ContainsRegex(R"re("label": "verified(, starved)?")re"));
  const std::string peers = read_file(folder_ / "p.json");
  EXPECT_THAT(peers, testing::ContainsRegex(R"("commit":"[0-9a-z]+".*"case":"canny","shape":"1x64x64")"));
  EXPECT_THAT(peers, testing::AllOf(HasSubstr(R"("route":"tuned","seconds":)"), testing::Not(HasSubstr("plain"))));
}

TEST_F(FaultySuite, ABackendWithNoDeviceIsSkippedUnlessAskedFor) {
  EXPECT_EQ(run_with("none"), 0) << printed_;
  EXPECT_THAT(printed_, testing::ContainsRegex("cuda +skipped: "));
  EXPECT_EQ(run_with("none", "--backends openmp,cuda --overwrite"), 3);
  EXPECT_THAT(printed_, HasSubstr("cuda cannot run"));
}

TEST_F(FaultySuite, AWrongOutputFailsTheRun) {
  EXPECT_EQ(run_with("pixel"), 1);
  EXPECT_EQ(statuses(), "verified wrong verified wrong ");
  EXPECT_THAT(printed_, HasSubstr("row 2, column 0 is 1, expected 0"));
}

TEST_F(FaultySuite, ACrashCostsOneRow) {
  EXPECT_EQ(run_with("crash"), 3);
  EXPECT_EQ(statuses(), "verified failed verified failed ");
  EXPECT_THAT(printed_, HasSubstr("crashed"));
}

TEST_F(FaultySuite, AHangCostsOneRow) {
  EXPECT_EQ(run_with("hang", "--variants tuned --timeout 2"), 3);
  EXPECT_EQ(statuses(), "failed failed ");
  EXPECT_THAT(printed_, HasSubstr("hung"));
}

TEST_F(FaultySuite, AnInterruptKeepsTheFinishedRows) {
  EXPECT_EQ(run_with("interrupt"), 130);
  EXPECT_EQ(statuses(), "verified ");
  EXPECT_FALSE(record("out/results.json").complete);
  EXPECT_THAT(printed_, HasSubstr("cut short"));
}

TEST_F(FaultySuite, ResumingKeepsThoseRowsAndRunsTheRest) {
  ASSERT_EQ(run_with("interrupt", "--threads 1,2"), 130);
  const Samples first = record("out/results.json").results.at(0).compute;
  EXPECT_EQ(run("./amasia run --resume --out out --sizes 11"), 2);
  EXPECT_THAT(printed_, HasSubstr("had --sizes 9,10"));

  ASSERT_EQ(run("./amasia run --resume --out out"), 0) << printed_;
  const Record all = record("out/results.json");
  EXPECT_TRUE(all.complete);
  EXPECT_THAT(printed_, HasSubstr("All 8 results are verified"));
  EXPECT_EQ(all.results.at(0).compute, first);
  EXPECT_EQ(all.cross_checks.size(), 4) << "the kept row's output is compared too";
}

TEST_F(FaultySuite, ResumingRefusesAnotherInputOrMachine) {
  ASSERT_EQ(run("echo P2 2 1 9 1 2 >in.pgm"), 0);
  ASSERT_EQ(run_with("interrupt", "--input in.pgm"), 130);
  EXPECT_EQ(run("echo P2 2 1 9 1 3 | ./amasia run --resume --out out --input -"), 2);
  EXPECT_THAT(printed_, HasSubstr("input_checksum"));
  EXPECT_EQ(run("OMP_NUM_THREADS=999 ./amasia run --resume --out out"), 2);
  EXPECT_THAT(printed_, HasSubstr("it had openmp x"));
  EXPECT_EQ(run(R"(sed -i 's/"cpu": "/&other /' out/results.json && ./amasia run --resume --out out)"), 2);
  EXPECT_THAT(printed_, HasSubstr("its cpu was 'other "));
}

TEST_F(FaultySuite, AnInputThatIsReplacedMeanwhileBlamesNoRow) {
  ASSERT_EQ(run("amasia generate --size 10 --output in.pgm"), 0);
  EXPECT_EQ(run_with("replace", "--input in.pgm"), 0) << printed_;
  EXPECT_EQ(read_file(folder_ / "in.pgm"), "P2 1 1 9 5");
  EXPECT_EQ(statuses(), "verified verified verified verified ");
}

TEST_F(Programs, AFullTemporaryFolderIsNamedAndBlamesNoRow) {
  EXPECT_EQ(run("mkdir small; ulimit -f 100; TMPDIR=small amasia run --algorithms sobel --devices openmp --sizes 9,500 "
                "--repeat 1 --out out"),
            2);
  EXPECT_THAT(printed_, testing::ContainsRegex("in 'small': File too large.*TMPDIR"));
  const Record kept = record("out/results.json");
  EXPECT_FALSE(kept.complete);
  EXPECT_THAT(kept.results,
              testing::AllOf(testing::SizeIs(2), testing::Each(testing::Field(&Result::status, Status::verified))));
  EXPECT_TRUE(std::filesystem::is_empty(folder_ / "small"));
}

TEST_F(FaultySuite, ANameThatIsNotUtf8ResumesAndLeavesValidFiles) {
  ASSERT_EQ(run("echo P2 2 1 9 1 2 >'caf\xE9.pgm'"), 0);
  ASSERT_EQ(run_with("interrupt", "--input caf*.pgm"), 130);
  EXPECT_EQ(run("./amasia run --resume --out out && iconv -f utf-8 -t utf-8 out/* >/dev/null"), 0) << printed_;
}

TEST_F(Programs, TheSuiteRecordsTheThreadsThatRanAndResumesThem) {
  const std::string limited = "OMP_THREAD_LIMIT=2 amasia run --out out ";
  ASSERT_EQ(run(limited + "--algorithms sobel --devices openmp --variants tuned --sizes 9 --threads 5 --repeat 1"), 0);
  ASSERT_EQ(run(limited + "--resume"), 0) << printed_;
  const Record all = record("out/results.json");
  ASSERT_EQ(all.results.size(), 1);
  EXPECT_EQ(all.results[0].target.name(), "openmp x2 of 5");
}

TEST_F(FaultySuite, AnEarlierRunIsReplacedOnlyOnRequest) {
  ASSERT_EQ(run_with("none"), 0);
  EXPECT_EQ(run_with("pixel"), 2);
  EXPECT_THAT(printed_, HasSubstr("--overwrite"));
  EXPECT_EQ(run("flock out ./amasia run --out out --overwrite"), 2);
  EXPECT_THAT(printed_, HasSubstr("another run"));
  EXPECT_EQ(statuses(), "verified verified verified verified ");
  EXPECT_EQ(run_with("pixel", "--overwrite"), 1);
  EXPECT_THAT(read_file(folder_ / "out/report.html"), HasSubstr("2 verified, 2 wrong"));
}

TEST_F(FaultySuite, ACaseTooLargeForTheDeviceIsSkipped) {
  EXPECT_EQ(run_with("greedy"), 0) << printed_;
  EXPECT_EQ(statuses(), "verified skipped verified skipped ");
  EXPECT_THAT(record("out/results.json").results.at(1).message, HasSubstr("900 TB more is needed"));
}

}  // namespace
}  // namespace amasia::test
