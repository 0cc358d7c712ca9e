#include <fmt/format.h>

#include "tests/programs/programs.hpp"

namespace amasia::test {
namespace {

TEST_F(Programs, AWriteThatRunsOutOfRoomLeavesTheOldFileWhole) {
  EXPECT_EQ(run("echo kept >a.pgm; (ulimit -f 8; sobel_openmp 200 200 --once --output a.pgm)"), 2);
  EXPECT_THAT(printed_, HasSubstr("cannot write 'a.pgm': File too large"));
  EXPECT_EQ(run("cat a.pgm; ls -A"), 0);
  EXPECT_EQ(printed_, "kept\na.pgm\nprinted\n");
  EXPECT_EQ(run("ln -s /dev/full full.pgm; sobel_openmp 9 9 --once --output full.pgm"), 2);
  EXPECT_THAT(printed_, HasSubstr("No space left"));
}

TEST_F(Programs, ARecordIsWrittenThroughADescriptor) {
  for (const std::string path : {"/dev/stdout", "/dev/fd/1", "/proc/self/fd/3", "link"}) {
    ASSERT_EQ(run("ln -sf /dev/stdout link; { echo first; sobel_openmp 8 8 --once --json " + path +
                  " 3>&1; echo last; } >log"),
              0);
    EXPECT_THAT(read_file(folder_ / "log"), testing::AllOf(testing::StartsWith("first\n{"), HasSubstr("Total time"),
                                                           testing::EndsWith("\nlast\n")));
  }
}

TEST_F(Programs, ARecordIsWrittenThroughAPipe) {
  ASSERT_EQ(run("mkfifo pipe; cat pipe >r.json & sobel_openmp 8 8 --once --json pipe; wait; test -p pipe"), 0);
  EXPECT_EQ(record("r.json").results.size(), 1);
}

TEST_F(Programs, ADashPrintsTheRecordAlone) {
  ASSERT_EQ(run("echo P2 2 1 9 1 2 | sobel_openmp --input - --once --json - >r.json"), 0);
  EXPECT_EQ(record("r.json").results.size(), 1);
  EXPECT_THAT(printed_, testing::AllOf(HasSubstr("Converted"), HasSubstr("Total time")));
}

TEST_F(Programs, ARecordNeverReplacesTheInputOrTheOutput) {
  ASSERT_EQ(run("echo P2 1 1 9 5 >a.pgm; mkdir d; ln a.pgm hard; ln -s a.pgm soft; ln -s new.pgm ahead"), 0);
  for (const std::string alias : {"a.pgm", "d/../a.pgm", "hard", "soft", "/dev/fd/3 3>>a.pgm"}) {
    for (const char* role : {"--input a.pgm", "--input - <a.pgm", "--output a.pgm"}) {
      EXPECT_EQ(run(std::string("sobel_openmp --once ") + role + " --json " + alias), 2) << role << " " << alias;
      EXPECT_THAT(printed_, HasSubstr("it is also the"));
    }
  }
  EXPECT_EQ(run("sobel_openmp 8 8 --once --output new.pgm --json ahead"), 2);
  EXPECT_EQ(
      run("ln a.pgm d/results.csv; amasia run --algorithms sobel --devices openmp --input a.pgm --out d --overwrite"),
      2);
  EXPECT_EQ(read_file(folder_ / "a.pgm"), "P2 1 1 9 5\n");
}

TEST_F(Programs, AnOutputNeverReplacesTheInput) {
  ASSERT_EQ(run("echo P2 1 1 9 5 >a.pgm; mkdir d; ln a.pgm hard.pgm; ln -s a.pgm soft.pgm; ln -s . here; "
                "ln -s /dev/fd/3 open.pgm; ln a.pgm image_out.pgm"),
            0);
  for (const std::string input : {"a.pgm", "soft.pgm", "- <a.pgm", "/dev/stdin <a.pgm", "/dev/fd/4 4<hard.pgm"}) {
    for (const char* output : {"", "a.pgm", "d/../a.pgm", "here/a.pgm", "hard.pgm", "soft.pgm", "open.pgm 3>>a.pgm"}) {
      EXPECT_EQ(run("median_openmp --once --input " + input + (*output == '\0' ? "" : " --output ") + output), 2)
          << input << " " << output;
      EXPECT_THAT(printed_, HasSubstr("it is also the input"));
    }
  }
  EXPECT_EQ(read_file(folder_ / "a.pgm"), "P2 1 1 9 5\n");
}

TEST_F(Programs, NoFileOfTheSuiteOrTheBenchmarksReplacesTheInput) {
  ASSERT_EQ(run("echo P2 1 1 9 5 >a.pgm"), 0);
  for (const std::string name : {"results.json", "results.csv", "report.html"}) {
    for (const std::string input : {"a.pgm", "- <a.pgm"}) {
      EXPECT_EQ(
          run(fmt::format("rm -rf d; mkdir d; ln -s ../a.pgm d/{}; amasia run --algorithms sobel --devices openmp "
                          "--out d --overwrite --input {}",
                          name, input)),
          2);
      EXPECT_THAT(printed_, HasSubstr("it is also the input"));
    }
  }
  EXPECT_EQ(run("amasia_bench --size 8 --input a.pgm --benchmark_out=./a.pgm"), 2);
  EXPECT_EQ(run("amasia_bench --size 8 --input a.pgm --peers ./a.pgm"), 2);
  EXPECT_THAT(printed_, HasSubstr("it is also the input"));
  EXPECT_EQ(read_file(folder_ / "a.pgm"), "P2 1 1 9 5\n");
}

TEST_F(Programs, AnOutputThroughADanglingLinkCreatesItsTarget) {
  EXPECT_EQ(
      run("mkdir d; ln -s next d/link.pgm; ln -s ../real.pgm d/next; sobel_openmp 8 8 --once --output d/link.pgm && "
          "test -L d/link.pgm -a -L d/next -a -s real.pgm"),
      0);
  EXPECT_EQ(run("ln -s loop.pgm loop.pgm; sobel_openmp 8 8 --once --output loop.pgm"), 2);
  EXPECT_THAT(printed_, HasSubstr("symbolic links"));
}

TEST_F(Programs, AFullStandardOutputIsAFailure) {
  ASSERT_EQ(run("sobel_openmp 8 8 --once --json a.json"), 0);
  for (const std::string command : {"amasia compare a.json a.json", "amasia devices", "amasia --help",
                                    "sobel_openmp 8 8 --once", "sobel_openmp 8 8 --once --json -"}) {
    EXPECT_EQ(run(command + " >/dev/full"), 2) << command;
    EXPECT_THAT(printed_, HasSubstr("No space left"));
  }
}

}  // namespace
}  // namespace amasia::test
