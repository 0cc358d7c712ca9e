#include "algorithms/algorithm.hpp"
#include "core/text.hpp"
#include "tests/programs/programs.hpp"

namespace amasia::test {
namespace {

/// The suite with the faulty Sobel as its only binary.
class FaultySuite : public Programs {
 protected:
  int run_with(const std::string& fault, const std::string& options = "") {
    return run("cp \"$(command -v amasia)\" . && cp \"$(command -v faulty_sobel)\" sobel_openmp && AMASIA_FAULT=" +
               fault + " ./amasia run --algorithms sobel --sizes 9,10 --repeat 1 --out out " + options);
  }

  [[nodiscard]] std::string statuses() const {
    std::string all;
    for (const Result& row : record("out/results.json").results) all += name_of(row.status) + " ";
    return all;
  }
};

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
    EXPECT_THAT(all.results, testing::Contains(testing::Field(&Result::algorithm, algorithm.name)));
  }
  EXPECT_EQ(all.cross_checks.empty(), all.results.back().backend == "openmp");
  EXPECT_THAT(printed_, HasSubstr("results are verified"));
  EXPECT_EQ(split(read_file(folder_ / "out/results.csv"), '\n').size(), all.results.size() + 2);
}

TEST_F(Programs, TheBenchmarkBinaryVerifiesAndCompares) {
  ASSERT_EQ(run("amasia_bench --size 64 --benchmark_filter='canny.*openmp' --benchmark_min_time=0.0001 "
                "--benchmark_out=b.json"),
            0)
      << printed_;
  EXPECT_THAT(printed_, testing::ContainsRegex("canny 64x64\n +openmp +[0-9]"));
  EXPECT_THAT(read_file(folder_ / "b.json"), HasSubstr(R"("label": "verified")"));
}

TEST_F(FaultySuite, ABackendWithNoDeviceIsSkippedUnlessAskedFor) {
  EXPECT_EQ(run_with("none"), 0) << printed_;
  EXPECT_THAT(printed_, testing::ContainsRegex("cuda +skipped: "));
  EXPECT_EQ(run_with("none", "--backends openmp,cuda"), 3);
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

}  // namespace
}  // namespace amasia::test
