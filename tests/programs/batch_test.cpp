#include <fmt/format.h>

#include "harness/algorithms/algorithm.hpp"
#include "tests/programs/programs.hpp"

namespace amasia::test {
namespace {

TEST_F(Programs, ABatchsOutputIsWhatEachImageGivesAlone) {
  ASSERT_EQ(run("for i in 1 2 3; do amasia generate --size 21x37 --seed $i --output $i.pgm; done; cat ?.pgm >all"), 0);
  for (const std::string algorithm : {"sobel", "histeq", "downsample", "canny", "median", "bilateral"}) {
    EXPECT_EQ(
        run("run='" + algorithm + R"(_openmp --once'; for i in 1 2 3; do $run --input $i.pgm --output out$i.pgm; done &&
                  $run --input all --layout packed --output read.pgm && cat out?.pgm | cmp - read.pgm &&
                  $run 21 37 --batch 3 --output generated.pgm && cmp generated.pgm read.pgm &&
                  $run --input all --batch 1 --output first.pgm && cmp first.pgm out1.pgm)"),
        0)
        << printed_;
  }
}

TEST_F(Programs, ABatchSaysWhereItsFramesCameFrom) {
  const std::string command = "echo P2 2 1 9 1 2 P2 2 1 9 3 4 P2 2 1 9 5 6 | sobel_openmp --input - --once ";
  for (const auto& [option, text] : {std::pair{"", "sobel 3x1x2"},
                                     {"4 5", "sobel 3x4x5"},
                                     {"--batch 2", "2 read from the file, 0 made by rolling"},
                                     {"--batch 7", "3 read from the file, 4 made by rolling"}}) {
    EXPECT_EQ(run(command + option), 0);
    EXPECT_THAT(printed_, HasSubstr(text));
  }
  EXPECT_EQ(run(command + "--output a.png"), 2);
  EXPECT_THAT(printed_, testing::AllOf(HasSubstr("3 frames"), HasSubstr("--batch 1")));
  EXPECT_EQ(run(command + "--output a.png --batch 1"), 0);
}

TEST_F(Programs, ImagesOfUnlikeSizesNeedABatchOfOne) {
  ASSERT_EQ(run("echo P2 1 1 9 1 P2 2 1 9 1 2 >in.pgm"), 0);
  for (const std::string command :
       {"sobel_openmp --once", "amasia run --algorithms sobel --devices openmp --sizes 2x1x1 --repeat 1 --out out"}) {
    EXPECT_EQ(run(command + " --input in.pgm"), 2);
    EXPECT_THAT(printed_, HasSubstr("alone with --batch 1"));
    EXPECT_FALSE(std::filesystem::exists(folder_ / "out"));
    EXPECT_EQ(run(command + " --input in.pgm --batch 1"), 0) << printed_;
  }
}

TEST_F(Programs, EveryAlgorithmRecordsItsBatch) {
  for (const Algorithm& algorithm : algorithms()) {
    const std::string command = "echo P2 3 1 9 0 4 9 | " + algorithm.name + "_openmp --input - --once --json ";
    ASSERT_EQ(run(fmt::format("{0}one.json && {0}five.json --batch 5 --layout packed", command)), 0) << printed_;
    EXPECT_THAT(printed_, HasSubstr("Frames: "));
    const Result five = record("five.json").results.at(0);
    EXPECT_EQ(five.key.label(), algorithm.name + " 5x1x3, packed");
    EXPECT_EQ(five.least_bytes, 5 * record("one.json").results.at(0).least_bytes);
  }
}

TEST_F(Programs, AFaultInTheLastFrameIsNamed) {
  EXPECT_EQ(run("AMASIA_FAULT=pixel faulty_sobel 9 9 --batch 7 --once"), 1);
  EXPECT_THAT(printed_, HasSubstr("frame 6, row 2, column 0 is 1, expected 0"));
}

TEST_F(Programs, TheSuiteRunsAFilesImagesAsABatch) {
  ASSERT_EQ(
      run("echo P2 3 1 9 0 4 9 P2 3 1 9 7 7 1 >in.pgm && histeq_openmp --input in.pgm --batch 2 --once --json "
          "r.json && "
          "amasia run --algorithms histeq --devices openmp --input in.pgm --batch 2 --repeat 1 --verbose --out out"),
      0)
      << printed_;
  EXPECT_THAT(printed_, HasSubstr("frames a second"));
  const Result row = record("out/results.json").results.at(0);
  EXPECT_EQ(row.key.label(), "histeq 2x1x3");
  EXPECT_EQ(row.input_checksum, record("r.json").results.at(0).input_checksum);
}

TEST_F(Programs, TheSuitesCasesKeepTheirShapesAndReadAsManyFrames) {
  ASSERT_EQ(run(R"(echo P2 3 1 9 0 4 9 P2 3 1 9 7 7 1 P2 3 1 9 2 2 5 >in.pgm &&
                   for n in 1 2; do histeq_openmp --input in.pgm --batch $n --once --json $n.json; done &&
                   amasia run --algorithms histeq --devices openmp --variants tuned --input in.pgm --sizes 1x3,2x1x3 \
                              --repeat 1 --out out)"),
            0)
      << printed_;
  const std::vector<Result> rows = record("out/results.json").results;
  EXPECT_EQ(rows.front().input_checksum, record("1.json").results.at(0).input_checksum);
  EXPECT_EQ(rows.back().input_checksum, record("2.json").results.at(0).input_checksum);
}

TEST_F(Programs, TheSuiteSkipsABatchThatCannotFit) {
  EXPECT_EQ(run("amasia run --algorithms sobel --devices openmp --sizes 9,100000x60000x60000 --repeat 1 --out out"), 0);
  const Result row = record("out/results.json").results.at(2);
  EXPECT_EQ(row.status, Status::skipped);
  EXPECT_THAT(row.message, HasSubstr("1800 TB more is needed"));
}

TEST_F(Programs, TheBenchmarkBinaryRunsBatches) {
  ASSERT_EQ(run("amasia_bench --size 33x47 --batch 5 --layout packed --benchmark_filter='canny:5x33x47:packed/openmp' "
                "--benchmark_min_time=0.0001"),
            0)
      << printed_;
  EXPECT_THAT(printed_,
              testing::AllOf(HasSubstr("frames_per_second="), HasSubstr("verified"), Not(HasSubstr("DIFFERS"))));
}

}  // namespace
}  // namespace amasia::test
