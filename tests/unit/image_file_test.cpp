#include <png.h>

#include <array>

#include "core/text/format.hpp"
#include "files/frames.hpp"
#include "harness/inputs/patterns.hpp"
#include "tests/support/image_files.hpp"

namespace amasia::test {
namespace {

using namespace std::string_literals;

#ifdef AMASIA_HAS_TIFF
constexpr const char* kTiffIfBuilt = "d.tif";
#else
constexpr const char* kTiffIfBuilt = "d.pgm";
#endif

std::string png_of(std::uint32_t format, const std::vector<std::uint8_t>& samples) {
  png_image image{.version = PNG_IMAGE_VERSION, .width = 2, .height = 1, .format = format};
  std::string file(1000, '\0');
  png_alloc_size_t size = file.size();
  png_image_write_to_memory(&image, file.data(), &size, 0, samples.data(), 0, nullptr);
  return file.substr(0, size);
}

/// A 9x9 file whose rows all hold `row`: enough for every pass of the interlacing.
std::string png_of(int colour_type, int depth, int interlace, std::vector<png_byte> row) {
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  std::string file;
  const auto append = [](png_structp to, png_bytep bytes, std::size_t count) {
    static_cast<std::string*>(png_get_io_ptr(to))->append(bytes, bytes + count);
  };
  png_set_write_fn(png, &file, append, [](png_structp) {});
  png_set_IHDR(png, info, 9, 9, depth, colour_type, interlace, 0, 0);
  const std::array<png_color, 3> palette = {{{255, 0, 0}, {0, 255, 0}, {0, 0, 255}}};
  if (colour_type == PNG_COLOR_TYPE_PALETTE) png_set_PLTE(png, info, palette.data(), 3);
  std::vector rows(9, row.data());
  png_set_rows(png, info, rows.data());
  png_write_png(png, info, PNG_TRANSFORM_IDENTITY, nullptr);
  png_destroy_write_struct(&png, &info);
  return file;
}

TEST_F(ImageFiles, ReadsEveryNetpbmKind) {
  EXPECT_EQ(levels("P1 3 2\n01 0\n1\n11"), (Levels{{255, 0, 255}, {0, 0, 0}}));
  EXPECT_EQ(levels("P2 3 1 11 0 5 11"), (Levels{{0, 116, 255}}));
  EXPECT_EQ(levels("P3 3 1 255  255 0 0  0 255 0  0 0 255"), (Levels{{76, 150, 29}}));
  EXPECT_EQ(conversion_, "colour converted to grey");
  EXPECT_EQ(levels("P4 2 2\n\x80\x7F"), (Levels{{0, 255}, {255, 0}}));
  EXPECT_EQ(levels("P5 2 1 4095\n\x0F\xFF\x04\x00"s), (Levels{{255, 64}}));
  EXPECT_EQ(levels("P6 1 1 255\n\0\0\xFA"s), Levels{{29}}) << "28.5 rounds up";
}

TEST_F(ImageFiles, ReadsNetpbmAsPeopleSaveIt) {
  for (const char* file : {"P5\n#c\n2 # width\n1\n255\n\n ", "P5 2 1 255#c\n\n ", "P5\r\n2 1\r\n255\r\n\n ",
                           "P5 2 1 255\r\n ", "P5 2 1 255\n\n P5 1 1 255\nB", "P2\r2\t1\r255\r010 +32",
                           "\xEF\xBB\xBF\r\nP2\r\n2 1\r\n255\r\n10 # first\r\n32\r\n"}) {
    EXPECT_EQ(levels(file), (Levels{{10, 32}})) << file;
    EXPECT_EQ(conversion_, "");
  }
}

TEST_F(ImageFiles, SixteenBitsAreTheStoredSamplesOr257TimesTheLevels) {
  EXPECT_EQ(grid_of(read<std::uint16_t>("P2 3 1 4095 0 7 4095")), (Levels{{0, 7, 4095}}));
  EXPECT_EQ(conversion_, "");
  EXPECT_EQ(grid_of(read<std::uint16_t>("P5 2 1 255 \x01\xFF")), (Levels{{257, 65535}}));
  EXPECT_EQ(grid_of(read<std::uint16_t>("P3 1 1 65535 1000 2000 3000")), (Levels{{1815}}));
  EXPECT_EQ(grid_of(read_image<std::uint16_t>(saved("P2 3 1 4095 10 20 40"), {.levels = LevelWindow{10, 30}})),
            (Levels{{0, 32768, 65535}}));
}

TEST_F(ImageFiles, SixteenBitsComeBackWhole) {
  const Levels samples{{0, 1, 256}, {65535, 4097, 255}};
  const std::filesystem::path stem = saved("");
  std::vector<std::string> extensions = {".pgm", ".png", ".pfm"};
#ifdef AMASIA_HAS_TIFF
  extensions.emplace_back(".tif");
#endif
  for (const std::string& extension : extensions) {
    const Image<std::uint16_t> image = image_of<std::uint16_t>(samples);
    write_image(stem.string() + extension, image.view());
    EXPECT_EQ(grid_of(read_image<std::uint16_t>(stem.string() + extension)), samples) << extension;
  }
}

TEST_F(ImageFiles, FloatsKeepTheFraction) {
  EXPECT_FLOAT_EQ(read<float>("P2 1 1 1000 1")(0, 0), 0.255F);
  const std::string bottom_up_big_endian = "Pf\n1 2\n1.0\n\x3F\x00\x00\x00\x40\x00\x00\x00"s;
  EXPECT_EQ(grid_of<float>(read<float>(bottom_up_big_endian)), (Grid<float>{{510}, {127.5}}));
  EXPECT_THAT(stack(bottom_up_big_endian), testing::ElementsAre(255, 128));
}

TEST_F(ImageFiles, ReadsPngAndJpeg) {
  EXPECT_EQ(levels(png_of(PNG_FORMAT_RGBA, {255, 0, 0, 0, 0, 255, 0, 128})), (Levels{{76, 150}}));
  EXPECT_EQ(conversion_, "colour converted to grey, alpha ignored");
  EXPECT_EQ(levels(png_of(PNG_FORMAT_LINEAR_Y, {9, 9, 200, 200})), (Levels{{9, 200}}));
  EXPECT_EQ(levels(jpeg_of(image_of<std::uint8_t>({{90, 90, 90}, {90, 90, 90}}))),
            (Levels{{90, 90, 90}, {90, 90, 90}}));
}

TEST_F(ImageFiles, ReadsPngPalettesDepthsAndInterlacing) {
  for (const int interlace : {PNG_INTERLACE_NONE, PNG_INTERLACE_ADAM7}) {
    EXPECT_EQ(levels(png_of(PNG_COLOR_TYPE_PALETTE, 2, interlace, {0b00011000, 0b01100001, 0b10000000})),
              Levels(9, {76, 150, 29, 76, 150, 29, 76, 150, 29}));
    EXPECT_EQ(levels(png_of(PNG_COLOR_TYPE_GRAY, 1, interlace, {0b10100000, 0b10000000})),
              Levels(9, {255, 0, 255, 0, 0, 0, 0, 0, 255}));
    std::vector<png_byte> deep = {0x80, 0x00, 0, 0, 0xFF, 0xFF, 0, 0};
    deep.resize(36);
    const Image<float> image = read<float>(png_of(PNG_COLOR_TYPE_GRAY_ALPHA, 16, interlace, deep));
    EXPECT_FLOAT_EQ(image(8, 0), 255.0F * 32768 / 65535);
    EXPECT_EQ(image(3, 1), 255);
  }
}

TEST_F(ImageFiles, AWindowIsInAPngsOwnValues) {
  const std::string four_bits = png_of(PNG_COLOR_TYPE_GRAY, 4, PNG_INTERLACE_NONE, {0x15, 0, 0, 0, 0});
  EXPECT_EQ(stack(four_bits, LevelWindow{0, 5}).front(), 51);
  const std::string twelve_bits = png_of(PNG_FORMAT_LINEAR_Y, {1000 % 256, 1000 / 256, 1090 % 256, 1090 / 256});
  EXPECT_THAT(stack(twelve_bits), testing::ElementsAre(4, 4));
  EXPECT_THAT(advice_, testing::HasSubstr("1000 to 1090"));
  EXPECT_THAT(stack(twelve_bits, AutoLevels{}), testing::ElementsAre(0, 255));
}

TEST_F(ImageFiles, ARasterMayBeginWithWhiteSpace) { EXPECT_EQ(levels("P5 2 1 255\n\x0A\x20"), (Levels{{10, 32}})); }

TEST_F(ImageFiles, ACommentMayStandBetweenAnyTwoFields) {
  for (const std::string& comment : {"#c 7\n"s, " # c\r\n"s, "\n#" + std::string(5000, '9') + "\n"}) {
    for (const auto& [kind, raster] : {std::pair{"P5", "\n "}, {"P2", "10 32"}}) {
      for (std::size_t gap = 0; gap < 3; ++gap) {
        std::array<std::string, 3> gaps = {" ", " ", " "};
        gaps.at(gap) = comment;
        EXPECT_EQ(levels(kind + gaps[0] + "2" + gaps[1] + "1" + gaps[2] + "255\n" + raster), (Levels{{10, 32}}));
      }
    }
  }
}

TEST_F(ImageFiles, WritesRowsThatHaveGapsBetweenThem) {
  const std::array<std::uint8_t, 5> pixels = {'a', 'b', '-', 'c', 'd'};
  write_image(folder_ / "a.pgm", ImageView<const std::uint8_t>{pixels.data(), {2, 2}, 3});
  EXPECT_EQ(read_file(folder_ / "a.pgm"), "P5\n2 2\n255\nabcd");
}

TEST_F(ImageFiles, AReplacedFileKeepsItsPermissions) {
  namespace fs = std::filesystem;
  write_file(folder_ / "a.pgm", {"old"});
  fs::permissions(folder_ / "a.pgm", fs::perms::owner_read | fs::perms::owner_write);
  write_image(folder_ / "a.pgm", generate_noise({2, 2}, 1));
  EXPECT_EQ(fs::status(folder_ / "a.pgm").permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(ImageFiles, RefusesWithTheCause) {
  EXPECT_THAT(reading(""), refuses("empty"));
  EXPECT_THAT(reading("hello"), refuses("unknown image format"));
  EXPECT_THAT(reading("P5 60000 60000 255\nabc"), refuses("truncated"));
  EXPECT_THAT(reading("P2 60000 60000 255\n1 2"), refuses("truncated"));
  EXPECT_THAT(reading("P5 70000 70000 255\n"), refuses("too large"));
  EXPECT_THAT(reading("P5 0 4 255\n"), refuses("the width must be"));
  EXPECT_THAT(reading("P2 2 1 9 1 10"), refuses("row 0, column 1 is 10, above maxval 9"));
  EXPECT_THAT(reading("P5 1 1 9\nA"), refuses("above maxval"));
  EXPECT_THAT(reading("Pf 1 1 1\n\x7F\xC0\0\0"s), refuses("not a finite"));
  EXPECT_THAT(reading("P5\r\n3 1\r\n255\r\nA\r\nB"), refuses("text-mode"));
  EXPECT_THAT([&] { read_image<float>(folder_ / "absent"); }, refuses("No such file"));
}

TEST_F(ImageFiles, RefusesEveryTruncationThatLosesPixels) {
  const Image<std::uint8_t> image = generate_noise({9, 11}, 1);
  std::vector<std::string> files = {jpeg_of(generate_noise({9, 11}, 1))};
  for (const char* name : {"a.pgm", "a.png", "a.pfm"}) {
    write_image(folder_ / name, image);
    files.push_back(read_file(folder_ / name));
  }
  for (const std::string& file : files) {
    const Levels whole = levels(file);
    for (std::size_t length = 0; length < file.size(); ++length) {
      try {
        EXPECT_EQ(levels(file.substr(0, length)), whole) << length << " bytes";
      } catch (const InputError& error) {
        EXPECT_THAT(error.what(), testing::ContainsRegex("truncated|empty|unknown|the scale"));
      }
    }
  }
}

TEST_F(ImageFiles, WhatIsWrittenReadsBack) {
  Random random(1);
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    const Image<std::uint8_t> image = generate_noise({random.between(1, 40), random.between(1, 40)}, seed);
    const auto path = folder_ / random.pick({"a.pgm", "b.PNG", "c.pfm", kTiffIfBuilt});
    write_image(path, image);
    EXPECT_EQ(grid_of(read_image<std::uint8_t>(path)), grid_of(image)) << path;
  }
  write_image(folder_ / "rounded.pgm", image_of<float, double>({{-3, 0.49, 0.5, 300}}));
  EXPECT_EQ(grid_of(read_image<std::uint8_t>(folder_ / "rounded.pgm")), (Levels{{0, 0, 1, 255}}));
}

TEST_F(ImageFiles, RefusesAPathThatCannotBeWritten) {
  const Image<std::uint8_t> image = generate_noise({2, 2}, 1);
  EXPECT_THAT([&] { write_image(folder_ / "a.jpg", image); }, refuses(".pgm, .png, .pfm or .tif"));
  EXPECT_THAT([&] { write_image(folder_ / "no/a.pgm", image); }, refuses("No such file"));
}

TEST_F(ImageFiles, RefusesAViewThatHoldsNoImage) {
  const std::array<std::uint8_t, 4> pixels{};
  for (const ImageView<const std::uint8_t> view : std::initializer_list<ImageView<const std::uint8_t>>{
           {nullptr, {2, 2}, 2}, {pixels.data(), {2, 2}, 0}, {pixels.data(), {2, 2}, 1}, {pixels.data(), {0, 2}, 2}}) {
    for (const char* name : {"a.pgm", "a.png", "a.pfm"}) EXPECT_THROW(write_image(folder_ / name, view), InputError);
  }
  EXPECT_THROW(write_image(folder_ / "a.pfm", ImageView<const float>{nullptr, {2, 2}, 2}), InputError);
  EXPECT_TRUE(std::filesystem::is_empty(folder_ / ""));
}

TEST_F(ImageFiles, ACompressedFileIsAdmittedFromItsHeader) {
  write_image(folder_ / "a.png", generate_noise({300, 200}, 1));
  for (const std::string& file : {read_file(folder_ / "a.png"), jpeg_of(generate_noise({300, 200}, 1))}) {
    // Decoding would find that the file is truncated.
    write_file(folder_ / "cut", {file.substr(0, 1000)});
    const auto refuse = [](BatchSize size) { throw InputError("no room for " + format_size(size)); };
    EXPECT_THAT([&] { read_requested<float>(folder_ / "cut", {.admit = refuse}); }, refuses("no room for 300x200"));
  }
}

TEST_F(ImageFiles, FramesThatAreWrittenReadBack) {
  Random random(1);
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    Batch<std::uint8_t> frames({random.between(1, 5), {random.between(1, 9), random.between(1, 9)}});
    const std::size_t pixels = frames.size().pixels();
    std::generate_n(frames.data(), pixels, [&] { return random.pick<std::uint8_t>({'\n', '#', 'P', ' ', 0, 255}); });
    const auto path = folder_ / random.pick({"a.pgm", "c.pfm", kTiffIfBuilt});
    write_frames(path, frames);
    const std::size_t most = random.between(1, 6);
    const Batch<std::uint8_t> again = read_requested<std::uint8_t>(path, {.most_frames = most});
    ASSERT_EQ(again.size(), BatchSize(std::min(most, frames.size().frames), frames.size().frame));
    EXPECT_TRUE(std::equal(again.data(), again.data() + again.size().pixels(), frames.data())) << "trial " << seed;
  }
}

TEST_F(ImageFiles, TheImagesThatAreReadMustBeWholeAndOfOneSize) {
  for (const auto& [third, cause] : {std::pair{"P2 2 1 9 3 4", "image 3: it is 1x2 and the first is 1x1"},
                                     {"P5 1 1 255\n", "image 3: the file is truncated"},
                                     {"the end", "image 3: the rest of the file is not"}}) {
    const std::string file = "P2 1 1 9 1 P2 1 1 9 2 "s + third;
    EXPECT_THAT([&] { stack(file); }, refuses(cause));
    EXPECT_EQ(read_requested<float>(saved(file), {.most_frames = 2}).size().frames, 2);
  }
  EXPECT_THAT([&] { check_image_path(folder_ / "a.png", 2); }, refuses("several frames"));
}

TEST_F(ImageFiles, SamplesThatAreLeftOverAreRefused) {
  for (const char* file : {"P1 2 1 101", "P2 3 2 255\n1 2 3 4\n5 6 7 8\n", "P2 1 1 9 1 # more\n+2", "P3 1 1 9 1 2 3 4"})
    EXPECT_THAT(reading(file), refuses("left over")) << file;
  EXPECT_THAT([&] { stack("P5 2 1 255\nabc"); }, refuses("the rest of the file"));
}

TEST_F(ImageFiles, BlanksMayFollowAnyImage) {
  for (const std::string image : {"P2 1 1 255 65", "P5 1 1 255\nA"}) {
    for (const char* blanks : {"\n", " \r\n\t\n", "\n# end"}) {
      EXPECT_THAT(stack(image + blanks), testing::ElementsAre(65));
      EXPECT_THAT(stack(image + blanks + "\n\xEF\xBB\xBFP2 1 1 255 7" + blanks), testing::ElementsAre(65, 7));
    }
  }
}

TEST_F(ImageFiles, AnAnimatedPngGivesNoMoreThanItsFirstFrame) {
  constexpr std::size_t kHeaderEnd = 33;
  const std::string two_frames =
      "\0\0\0\x08"
      "acTL\0\0\0\x02\0\0\0\0\xF3\x8D\x93\x70"s;
  const std::string file = png_of(PNG_FORMAT_GRAY, {1, 2}).insert(kHeaderEnd, two_frames);
  EXPECT_THAT([&] { stack(file); }, refuses("animated"));
  EXPECT_EQ(levels(file), (Levels{{1, 2}}));
}

}  // namespace
}  // namespace amasia::test
