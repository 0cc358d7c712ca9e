#ifdef AMASIA_HAS_TIFF

#include <sys/stat.h>

#include <future>

#include "files/frames.hpp"
#include "tests/support/tiff_files.hpp"

namespace amasia::test {
namespace {

Page random_page(Random& random) {
  Page page{.size = {random.between(1, 40), random.between(1, 40)}};
  page.bits = static_cast<std::uint32_t>(random.one_in(2) ? random.between(1, 32) : 8 * random.between(1, 4));
  page.samples.resize(page.size.pixels() * random.between(1, 5));
  for (std::uint64_t& sample : page.samples) sample = random.between(0, (std::size_t{1} << page.bits) - 1);
  page.tile_side = random.pick<std::size_t>({0, 0, 16, 32});
  page.strip_rows = random.between(1, 45);
  const bool is_rgb = page.channels() >= 3 && !random.one_in(4);
  page.tags = {
      {TIFFTAG_PHOTOMETRIC, is_rgb ? PHOTOMETRIC_RGB : random.pick({PHOTOMETRIC_MINISBLACK, PHOTOMETRIC_MINISWHITE})},
      {TIFFTAG_COMPRESSION,
       random.pick({COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_PACKBITS, COMPRESSION_ADOBE_DEFLATE})},
      {TIFFTAG_PLANARCONFIG, random.pick({PLANARCONFIG_CONTIG, PLANARCONFIG_SEPARATE})},
      {TIFFTAG_SAMPLEFORMAT, random.pick({SAMPLEFORMAT_UINT, SAMPLEFORMAT_INT})}};
  if (page.bits % 8 == 0 && page.bits != 24 && page.tags[TIFFTAG_COMPRESSION] == COMPRESSION_LZW)
    page.tags[TIFFTAG_PREDICTOR] = PREDICTOR_HORIZONTAL;
  return page;
}

double level_by_definition(const Page& page, std::size_t pixel) {
  const double count = std::exp2(page.bits);
  const auto level = [&](std::size_t channel) {
    auto value = static_cast<double>(page.samples[pixel * page.channels() + channel]);
    if (page.tags.at(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_INT) value += value < count / 2 ? count / 2 : -count / 2;
    return 255 * value / (count - 1);
  };
  const std::uint32_t colours = page.tags.at(TIFFTAG_PHOTOMETRIC);
  if (colours == PHOTOMETRIC_RGB) return 0.299 * level(0) + 0.587 * level(1) + 0.114 * level(2);
  return colours == PHOTOMETRIC_MINISWHITE ? 255 - level(0) : level(0);
}

TEST_F(TiffFiles, EveryLayoutOfIntegersGivesItsLevels) {
  Random random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const Page page = random_page(random);
    const Image<float> image = read<float>(tiff_of({page}, random.pick({"wl", "wb", "wl8", "wb8"})));
    ASSERT_EQ(image.size(), page.size);
    for (std::size_t i = 0; i < page.size.pixels(); ++i)
      ASSERT_NEAR(image.data()[i], level_by_definition(page, i), 1e-4) << "trial " << trial << ", pixel " << i;
  }
}

TEST_F(TiffFiles, FloatsAndSignedValuesStandAsTheyAre) {
  EXPECT_EQ(stack<float>(tiff_of({page_of_floats({0.1F, 254.7F})}, "wb")), (std::vector{0.1F, 254.7F}));
  EXPECT_EQ(advice_, "");
  const std::string radar = tiff_of({page_of_floats({0, 2e5, 1e6})});
  EXPECT_THAT(stack(radar), testing::ElementsAre(0, 255, 255));
  EXPECT_THAT(advice_, testing::HasSubstr("from 0 to 1000000"));
  EXPECT_THAT(stack(radar, AutoLevels{}), testing::ElementsAre(0, 51, 255));

  const std::string scan =
      tiff_of({{{1, 3}, {65536 - 1000, 20, 1550}, 16, {{TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_INT}}}});
  EXPECT_THAT(stack(scan), testing::ElementsAre(124, 128, 134));
  EXPECT_THAT(advice_, testing::HasSubstr("from -1000 to 1550"));
  EXPECT_THAT(stack(scan, LevelWindow{-1000, 1550}), testing::ElementsAre(0, 102, 255));
}

TEST_F(TiffFiles, FloatsOf16And64BitsAreRead) {
  const Page halves{
      {1, 6}, {0x3C00, 0xC100, 0x5BF8, 0x0001, 0x03FF, 0x7BFF}, 16, {{TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP}}};
  for (const char* mode : {"wl", "wb"}) {
    EXPECT_THAT(stack<float>(tiff_of({halves}, mode)), testing::ElementsAre(1, -2.5, 255, 0x1p-24, 0x3FFp-24, 65504));
    // As floats, these would be one value.
    const std::string doubles = tiff_of({page_of_floats<double>({1e9, 1e9 + 1, 1e9 + 5})}, mode);
    EXPECT_THAT(stack(doubles, AutoLevels{}), testing::ElementsAre(0, 51, 255));
    EXPECT_THAT([&] { read<float>(doubles); }, refuses("from 1000000000 to 1000000005"));
  }
  EXPECT_THAT(reading(tiff_of({{{1, 1}, {0x7C00}, 16, halves.tags}})), refuses("not a finite"));
}

TEST_F(TiffFiles, SmallSigned32BitValuesNeedAWindowEvenAsFloats) {
  const std::string file = tiff_of({{{1, 3}, {0xFFFF'FFFF, 0, 4}, 32, {{TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_INT}}}});
  EXPECT_THAT([&] { read<float>(file); }, refuses("from -1 to 4"));
  EXPECT_THAT(stack<float>(file, AutoLevels{}), testing::ElementsAre(0, 51, 255));
  EXPECT_THAT([&] { read<std::uint32_t>(file); }, refuses("negative"));
}

TEST_F(TiffFiles, LabelsReadBackExactly) {
  const std::vector<std::uint32_t> labels = {0, 1, 255, 256, (1 << 24) + 1, 0xFFFF'FFFF, 7, 0};
  write_frames(folder_ / "a.tif", BatchView<const std::uint32_t>(labels.data(), {2, {2, 2}}, 2, 4));
  const std::string file = read_file(folder_ / "a.tif");
  EXPECT_EQ(stack<std::uint32_t>(file), labels);
  EXPECT_EQ(conversion_, "");
  EXPECT_THAT(stack(file, LevelWindow{0, 255}), testing::ElementsAre(0, 1, 255, 255, 255, 255, 7, 0));
  EXPECT_THAT(stack<std::uint32_t>("P2 2 1 999 3 999"), testing::ElementsAre(3, 999));
  EXPECT_THAT([&] { stack<std::uint32_t>(file, AutoLevels{}); }, refuses("no levels"));
  EXPECT_THAT([&] { stack<std::uint32_t>(tiff_of({page_of_floats({1})})); }, refuses("floats"));
}

TEST_F(TiffFiles, InksBecomeGreyInEveryLayout) {
  Random random(3);
  for (int trial = 0; trial < 40; ++trial) {
    Page page = random_page(random);
    page.bits = 8;
    page.tags[TIFFTAG_SAMPLEFORMAT] = SAMPLEFORMAT_UINT;
    page.tags[TIFFTAG_ORIENTATION] = static_cast<std::uint32_t>(random.between(1, 8));
    // The same picture in RGB, with no black ink or with all of it.
    Page rgb = page;
    page.samples.clear();
    rgb.samples.clear();
    for (std::size_t i = 0; i < page.size.pixels(); ++i) {
      const bool is_black = random.one_in(5);
      for (int ink = 0; ink < 3; ++ink) {
        page.samples.push_back(random.between(0, 255));
        rgb.samples.push_back(is_black ? 0 : 255 - page.samples.back());
      }
      page.samples.push_back(is_black ? 255 : 0);
    }
    page.tags[TIFFTAG_PHOTOMETRIC] = PHOTOMETRIC_SEPARATED;
    rgb.tags[TIFFTAG_PHOTOMETRIC] = PHOTOMETRIC_RGB;
    ASSERT_EQ(stack(tiff_of({page, rgb, page})), stack(tiff_of({rgb, rgb, rgb}))) << "trial " << trial;
  }
}

TEST_F(TiffFiles, YCbCrAndLabBecomeGrey) {
  Page video{{1, 2}, {40, 128, 128, 200, 128, 128}, 8, {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_YCBCR}}};
  video.adjust = [](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_YCBCRSUBSAMPLING, 1, 1); };
  EXPECT_EQ(levels(tiff_of({video})), (Levels{{40, 200}}));
  // A lightness of 50% is the sRGB level 119. libtiff's display has a plain gamma, which gives 125.
  const Image<std::uint8_t> lab =
      read(tiff_of({{{1, 3}, {0, 0, 0, 128, 0, 0, 255, 0, 0}, 8, {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_CIELAB}}}}));
  EXPECT_EQ(lab(0, 0), 0);
  EXPECT_NEAR(lab(0, 1), 122, 4);
  EXPECT_GE(lab(0, 2), 248);
}

TEST_F(TiffFiles, PalettesAreReadHoweverTheyWereWidened) {
  for (const int widening : {1, 256, 257}) {
    const auto add_palette = [full = static_cast<std::uint16_t>(255 * widening)](TIFF* tiff) {
      const std::array<std::uint16_t, 12> colours = {full, 0, 0, full, 0, full, 0, full, 0, 0, full, full};
      TIFFSetField(tiff, TIFFTAG_COLORMAP, colours.data(), &colours[4], &colours[8]);
    };
    const Page page{{1, 4}, {0, 1, 2, 3}, 2, {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_PALETTE}}, 0, 1, add_palette};
    EXPECT_EQ(levels(tiff_of({page})), (Levels{{76, 150, 29, 255}}));
  }
}

TEST_F(TiffFiles, JpegAndFaxCompressionAndOrientationAreRead) {
  Page photo{{1, 2}, {200, 100, 50, 200, 100, 50}};
  photo.tags = {{TIFFTAG_COMPRESSION, COMPRESSION_JPEG}, {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_YCBCR}};
  photo.adjust = [](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB); };
  EXPECT_NEAR(read(tiff_of({photo}))(0, 1), 124, 1);
  const Page fax{{1, 3}, {1, 0, 0}, 1, {{TIFFTAG_COMPRESSION, COMPRESSION_CCITTFAX4}, {TIFFTAG_PHOTOMETRIC, 0}}};
  EXPECT_EQ(levels(tiff_of({fax})), (Levels{{0, 255, 255}}));
  EXPECT_EQ(levels(tiff_of({{{2, 3}, {1, 2, 3, 4, 5, 6}, 8, {{TIFFTAG_ORIENTATION, 6}}}})),
            (Levels{{4, 1}, {5, 2}, {6, 3}}));
}

TEST_F(TiffFiles, AMakersOwnTagsAreReadPastInSilence) {
  const Page page{{1, 2}, {1, 2}};
  const std::string file = tiff_of({with_text(page, 65000, "own")});
  testing::internal::CaptureStderr();
  EXPECT_EQ(levels(file), (Levels{{1, 2}}));
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST_F(TiffFiles, KindsThatCannotBeReadAreNamed) {
  const auto with = [&](std::uint32_t bits, std::uint32_t tag, std::uint32_t value, std::size_t channels = 1) {
    return reading(tiff_of({{{1, 1}, std::vector<std::uint64_t>(channels), bits, {{tag, value}}}}));
  };
  EXPECT_THAT(with(64, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT), refuses("64-bit integers"));
  EXPECT_THAT(with(24, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP), refuses("24-bit floats"));
  EXPECT_THAT(with(32, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_COMPLEXINT), refuses("complex numbers"));
  EXPECT_THAT(with(16, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_SEPARATED, 4), refuses("16-bit channels in CMYK"));
  EXPECT_THAT(with(8, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_CFA), refuses("raw Bayer"));
  EXPECT_THAT(reading(tiff_of({page_of_floats<double>({1e39})})), refuses("beyond the range"));
  EXPECT_THAT(reading(tiff_of({page_of_floats({1, std::nanf("")})})), refuses("column 1 is not a finite"));
}

TEST_F(TiffFiles, BadFilesAreRefusedBeforeAnythingIsAllocated) {
  const auto fault_in = [&](const std::string& file) {
    return
        [&, file] { read_requested<float>(saved(file), {.admit = [](BatchSize) { throw InputError("admitted"); }}); };
  };
  Page page{{2, 2}, {1, 2, 3, 4}, 8, {{TIFFTAG_COMPRESSION, COMPRESSION_LZW}}, 0, 60000};
  EXPECT_THAT(fault_in(tiff_of({page, page})), refuses("admitted"));
  EXPECT_THAT(fault_in(tiff_of({page, page, {{1, 2}, {1, 2}}})), refuses("page 3: it is 1x2 and the first is 2x2"));
  const std::string tall = with_tag(tiff_of({page}), TIFFTAG_IMAGELENGTH, 60000);
  EXPECT_THAT(fault_in(with_tag(tall, TIFFTAG_IMAGEWIDTH, 60000)), refuses("more pixels than it can hold"));
  EXPECT_THAT(fault_in(with_tag(tall, TIFFTAG_IMAGEWIDTH, 80000)), refuses("too large"));
  EXPECT_THAT(fault_in(with_tag(tall, TIFFTAG_COMPRESSION, 4242)), refuses("unknown compression 4242"));

  // The file ends with its last page's link to the next, and its header holds that to the first.
  for (const std::size_t pages : {1U, 3U}) {
    std::string loop = tiff_of(std::vector(pages, page));
    loop.replace(loop.size() - 4, 4, loop.substr(4, 4));
    EXPECT_THAT(fault_in(loop), refuses("loop"));
  }
}

TEST_F(TiffFiles, EveryTruncationOfAStackIsRefused) {
  for (const int compression : {COMPRESSION_NONE, COMPRESSION_LZW}) {
    const Page page{{3, 2}, {1, 2, 3, 4, 5, 6}, 8, {{TIFFTAG_COMPRESSION, compression}}, 0, 1};
    const std::string file = tiff_of({page, page});
    for (std::size_t length = 4; length < file.size(); ++length)
      ASSERT_THAT([&] { stack(file.substr(0, length)); }, refuses("truncated")) << length << " of " << file.size();
  }
}

TEST_F(TiffFiles, DamageAnywhereGivesAnImageOrAnInputError) {
  Random random(2);
  int refused = 0;
  constexpr int kTrials = 500;
  for (int trial = 0; trial < kTrials; ++trial) {
    Page page = random_page(random);
    std::string file = tiff_of({page, page});
    // The tags are at the end.
    for (int i = 0; i < 3; ++i) file[file.size() - random.between(1, 150)] = static_cast<char>(random.between(0, 40));
    try {
      EXPECT_EQ(stack(file).size() % page.size.pixels(), 0);
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 0);
  EXPECT_LT(refused, kTrials);
}

TEST_F(TiffFiles, FloatFramesWithGapsAreWrittenExactlyAndThroughAPipeToo) {
  const std::vector<float> samples = {-1.5F, 0.1F, 9, 300, 1e-30F, 9, 9, 1, 2, 9, 3, 4};
  const BatchView<const float> frames(samples.data(), {2, {2, 2}}, 3, 7);
  write_frames(folder_ / "a.TIFF", frames);
  const std::string file = read_file(folder_ / "a.TIFF");
  EXPECT_EQ(stack<float>(file), (std::vector<float>{-1.5F, 0.1F, 300, 1e-30F, 1, 2, 3, 4}));

  ASSERT_EQ(mkfifo((folder_ / "pipe.tif").c_str(), S_IRWXU), 0);
  auto received = std::async(std::launch::async, [&] { return read_file(folder_ / "pipe.tif"); });
  write_frames(folder_ / "pipe.tif", frames);
  EXPECT_EQ(received.get(), file);
}

}  // namespace
}  // namespace amasia::test

#endif
