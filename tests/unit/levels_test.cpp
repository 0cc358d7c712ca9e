#include <fmt/format.h>

#include <limits>

#include "files/frames.hpp"
#include "tests/support/image_files.hpp"

namespace amasia::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(ImageFiles, AWindowChoosesBlackAndWhite) {
  const std::string twelve_bits = "P2 4 1 65535 1000 1030 1060 1090";
  EXPECT_THAT(stack(twelve_bits), ElementsAre(4, 4, 4, 4));
  EXPECT_THAT(advice_, HasSubstr("from 1000 to 1090"));
  EXPECT_THAT(stack(twelve_bits, AutoLevels{}), ElementsAre(0, 85, 170, 255));
  EXPECT_EQ(conversion_, "levels scaled from 1000,1090 to 0,255");
  EXPECT_EQ(advice_, "");
  EXPECT_THAT(stack<float>(twelve_bits, LevelWindow{1020, 1040}), ElementsAre(0, 127.5, 255, 255));
  EXPECT_THAT(stack("P5 3 1 255\nabc", AutoLevels{}), ElementsAre(0, 128, 255));
  EXPECT_THAT(stack("P3 3 1 255  255 0 0  0 255 0  0 0 255", AutoLevels{}), ElementsAre(100, 255, 0));
}

TEST_F(ImageFiles, OneAutomaticWindowServesAllTheFramesThatAreRead) {
  const std::string frames = "P2 2 1 999 100 200 P2 2 1 999 300 600";
  EXPECT_THAT(stack(frames, AutoLevels{}), ElementsAre(0, 51, 102, 255));
  EXPECT_EQ(read_frames<float>(saved(frames), {.levels = AutoLevels{}, .first_only = true}).frame(0)(0, 1), 255);
}

TEST_F(ImageFiles, FloatsThatAreNotFromZeroToOneGetAdvice) {
  using namespace std::string_literals;
  const std::string as_levels = "Pf 3 1 1\n\0\0\0\0\x42\x4C\0\0\x43\x7F\0\0"s;
  EXPECT_THAT(stack(as_levels), ElementsAre(0, 255, 255));
  EXPECT_THAT(advice_, HasSubstr("from 0 to 255, which are the grey levels 0 to 65025"));
  EXPECT_THAT(stack(as_levels, LevelWindow{0, 255}), ElementsAre(0, 51, 255));
}

TEST_F(ImageFiles, AdviceIsOnlyForDeepFilesWithFewLevels) {
  for (const auto& [file, is_advised] : {std::pair{"P2 2 1 510 10 137", true},
                                         {"P2 2 1 510 10 138", false},
                                         {"P2 2 1 255 10 11", false},
                                         {"P2 1 1 510 10 P2 1 1 510 500", false}}) {
    stack(file);
    EXPECT_EQ(!advice_.empty(), is_advised) << file;
  }
}

TEST_F(ImageFiles, ARangeThatWouldBeLostIsRefusedUnlessAdviceIsTaken) {
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const std::size_t maxval = random.pick<std::size_t>({255, 256, 4095, 65535});
    const std::size_t low = random.between(0, maxval / 2);
    const std::size_t high = random.one_in(8) ? low : low + random.between(1, maxval / 2);
    const std::string file = fmt::format("P2 {} {} {} {}", random.pick({"2 1", "1 2"}), maxval, high, low);
    const bool is_lost = maxval > 255 && high > low && 255 * (high - low) < 64 * maxval;
    EXPECT_EQ(stack(file).size(), 2);
    EXPECT_EQ(advice_.empty(), !is_lost) << file;
    EXPECT_NO_THROW(read<float>(file));
    EXPECT_NO_THROW(read_image<std::uint8_t>(saved(file), {.levels = LevelWindow{0, 9}}));
    const auto rounded_later = [&] { read_requested<float>(saved(file), {.is_rounded_later = true}); };
    if (is_lost) {
      EXPECT_THAT(reading(file), refuses(fmt::format("from {} to {},", low, high)));
      EXPECT_THAT(reading(file), refuses("ReadOptions::levels, or keep the stored samples with std::uint16_t, or keep "
                                         "the fractions with float samples"));
      EXPECT_THAT(rounded_later, refuses("ReadOptions::levels"));
    } else {
      EXPECT_NO_THROW(read(file)) << file;
      EXPECT_NO_THROW(rounded_later()) << file;
    }
  }
}

TEST_F(ImageFiles, FloatsThatWouldBeClampedAreRefusedUnlessTheyAreConstant) {
  using namespace std::string_literals;
  const std::string two = "\x40\0\0\0"s;
  const std::string zero(4, '\0');
  EXPECT_THAT(reading("Pf 2 1 1\n" + zero + two), refuses("0 to 510, beyond 0 to 255"));
  EXPECT_THAT(reading("Pf 2 1 1\n" + zero + "\xBF\0\0\0"s), refuses("-127.5 to 0, beyond"));
  EXPECT_EQ(levels("Pf 2 1 1\n" + two + two), (Levels{{255, 255}}));
}

TEST_F(ImageFiles, TheWholeRangeAsAWindowChangesNothing) {
  std::string words = "P5 65536 1 65535\n";
  for (int value = 0; value < 65536; ++value) words += {static_cast<char>(value >> 8), static_cast<char>(value)};
  EXPECT_EQ(stack(words), stack(words, LevelWindow{0, 65535}));

  Random random(1);
  std::string colours = "P6 300 200 255\n";
  for (int i = 0; i < 3 * 300 * 200; ++i) colours += static_cast<char>(random.between(0, 255));
  EXPECT_EQ(stack(colours), stack(colours, LevelWindow{0, 255}));
}

TEST_F(ImageFiles, AnEmptyWindowIsRefused) {
  const double endless = std::numeric_limits<double>::infinity();
  for (const LevelWindow window : {LevelWindow{5, 5}, {6, 5}, {0, endless}, {std::nan(""), 1}, {-1e308, 1e308}})
    EXPECT_THAT([&] { stack("P2 1 1 9 1", window); }, refuses("empty"));
  EXPECT_THAT([&] { stack("P2 2 1 9 7 7", AutoLevels{}); }, refuses("every pixel is 7"));
}

}  // namespace
}  // namespace amasia::test
