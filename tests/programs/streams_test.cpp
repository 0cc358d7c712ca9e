#include "tests/programs/programs.hpp"

namespace amasia::test {
namespace {

TEST_F(Programs, AStreamedTimeIsInEveryOutput) {
  ASSERT_EQ(run("amasia run --algorithms cells --variants tuned --sizes 5x40x41 --streamed --repeat 3 --launches 2 "
                "--out out"),
            0)
      << printed_;
  for (const Result& row : record("out/results.json").results) {
    EXPECT_EQ(row.streamed.size(), 6);
    EXPECT_EQ(row.streamed_medians.size(), 2);
    EXPECT_EQ(row.link_seconds > 0, row.target.threads == 0);
  }
  EXPECT_THAT(read_file(folder_ / "out/results.csv"), HasSubstr(",streamed_seconds,link_seconds"));
  EXPECT_THAT(read_file(folder_ / "out/report.html"), HasSubstr("From host memory and back"));
  EXPECT_EQ(run("amasia compare out/results.json out/results.json --time streamed --fail-if-slower"), 0) << printed_;
}

TEST_F(Programs, CompareTakesTheTimeThatIsAskedFor) {
  ASSERT_EQ(
      run("sobel_openmp 9 9 --repeat 9 --streamed --json a.json && sobel_openmp 9 9 --repeat 1 --json plain.json"), 0);
  Record slower = record("a.json");
  Result& row = slower.results.at(0);
  row.waiting_threads = 0;
  row.flagged_as_starved = false;
  write_file(folder_ / "a.json", {to_json(slower)});
  for (Samples* times : {&row.streamed, &row.streamed_medians}) {
    for (double& seconds : *times) seconds *= 1000;
  }
  write_file(folder_ / "b.json", {to_json(slower)});
  EXPECT_EQ(run("amasia compare a.json b.json --fail-if-slower --time end-to-end"), 0) << printed_;
  EXPECT_EQ(run("amasia compare a.json b.json --fail-if-slower --time streamed"), 1) << printed_;
  EXPECT_EQ(run("amasia compare a.json plain.json --time streamed"), 2);
  EXPECT_THAT(printed_, HasSubstr("run it with --streamed"));
  EXPECT_EQ(run("amasia compare a.json b.json --time all"), 2);
}

TEST_F(Programs, AStreamsOutputIsVerifiedToo) {
  EXPECT_EQ(run("AMASIA_FAULT=packed faulty_sobel 9 9 --repeat 1"), 0) << printed_;
  EXPECT_EQ(run("AMASIA_FAULT=packed faulty_sobel 9 9 --repeat 1 --streamed"), 1);
  EXPECT_THAT(printed_, HasSubstr("WRONG, as a stream, 1 pixel differs"));
}

}  // namespace
}  // namespace amasia::test
