#include "tests/programs/programs.hpp"

namespace amasia::test {
namespace {

constexpr const char* kTwelveBits = "echo 'P2 4 1 65535 1000 1030 1060 1090' >in.pgm && ";
constexpr const char* kCopy = "downsample_openmp --once --factor 1 --sigma 0 --input in.pgm ";

TEST_F(Programs, ARangeThat8BitsWouldLoseIsRefusedWithWhatWouldServe) {
  const std::string copy = kCopy;
  const std::string or_words = ", or keep the stored samples with --type u16";
  const std::string suite = "amasia run --backends openmp --repeat 1 --input in.pgm --out out --algorithms ";
  for (const auto& [command, remedy] :
       {std::pair<std::string, std::string>{"sobel_openmp --input in.pgm", "\n"},
        {suite + "sobel,srad", "\n"},
        {copy, or_words + ", or keep the fractions with --type f32 and a .tif"},
        {copy + "--output a.pfm", or_words + ", or keep the fractions with --type f32\n"},
        {"srad_openmp --input in.pgm", ", or keep the fractions with a .tif"}}) {
    EXPECT_EQ(run(kTwelveBits + command), 2) << command;
    EXPECT_THAT(printed_, testing::AllOf(HasSubstr("1000 to 1090"), HasSubstr("--levels auto" + remedy)));
  }
  EXPECT_FALSE(std::filesystem::exists(folder_ / "image_out.pgm"));
  EXPECT_EQ(run(copy + "--type f32 --output a.pfm"), 0) << printed_;
  EXPECT_EQ(run(suite + "srad"), 0) << printed_;
}

TEST_F(Programs, LevelsAreAppliedAndRecorded) {
  ASSERT_EQ(run(std::string(kTwelveBits) + kCopy + "--levels auto --json a.json"), 0);
  EXPECT_THAT(printed_, Not(HasSubstr("--levels")));
  EXPECT_THAT(read_file(folder_ / "image_out.pgm"), testing::EndsWith("\x55\xAA\xFF"));
  const Result alone = record("a.json").results.front();
  EXPECT_EQ(alone.input, "in.pgm, levels auto");

  ASSERT_EQ(run("amasia run --algorithms sobel --backends openmp --repeat 1 --input in.pgm --levels auto --out out"),
            0);
  const Result in_suite = record("out/results.json").results.front();
  EXPECT_EQ(in_suite.input, alone.input);
  EXPECT_EQ(in_suite.input_checksum, alone.input_checksum);
  EXPECT_EQ(run("amasia run --resume --levels 0,9 --out out"), 2);

  ASSERT_EQ(run(std::string(kCopy) + "--levels -1000,1550"), 0);
  EXPECT_THAT(read_file(folder_ / "image_out.pgm"), testing::EndsWith("\xC8\xCB\xCE\xD1"));
}

TEST_F(Programs, BadLevelsAreRefused) {
  for (const char* levels : {"5,5", "9,1", "5", "1,2,3", "a,b", "0,inf", "''"})
    EXPECT_EQ(run(std::string(kTwelveBits) + kCopy + "--levels " + levels), 2) << levels;
  for (const char* program : {"sobel_openmp", "amasia run"}) {
    EXPECT_EQ(run(std::string(program) + " --levels auto"), 2);
    EXPECT_THAT(printed_, HasSubstr("--levels needs --input"));
  }
}

}  // namespace
}  // namespace amasia::test
