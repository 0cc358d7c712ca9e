// Which frames a TIFF file has, and what its makers mean by them.

#ifdef AMASIA_HAS_TIFF

#include <fmt/format.h>

#include "files/frames.hpp"
#include "tests/support/tiff_files.hpp"

namespace amasia::test {
namespace {

using testing::ElementsAre;

Page preview_of(Size size, std::uint64_t level) {
  return {size, std::vector(size.pixels(), level), 8, {{TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE}}};
}

/// The directories that are written after it become its SubIFDs.
Page above(Page page, std::size_t count) {
  page.adjust = [=](TIFF* tiff) {
    const std::vector<toff_t> offsets(count);
    TIFFSetField(tiff, TIFFTAG_SUBIFD, static_cast<int>(count), offsets.data());
  };
  return page;
}

TEST_F(TiffFiles, PagesAreFramesAndPreviewsAreNot) {
  const Page preview = preview_of({1, 1}, 9);
  const Page mask{{1, 2}, {1, 0}, 1, {{TIFFTAG_SUBFILETYPE, FILETYPE_MASK}}};
  const Page first{{1, 2}, {1, 2}};
  const Page second{{1, 2}, {3 * 257, 4 * 257}, 16};
  const std::vector<std::vector<Page>> files = {{first, preview, second, mask},
                                                {preview, preview, first, second},
                                                {above(preview, 2), preview, first, above(preview, 1), second},
                                                {above(preview, 2), first, second},
                                                {above(first, 1), {{1, 1}, {9}}, second}};
  for (const std::vector<Page>& pages : files) {
    for (const char* mode : {"wl", "wb8"}) {
      const std::string file = tiff_of(pages, mode);
      EXPECT_THAT(stack(file), ElementsAre(1, 2, 3, 4));
      EXPECT_EQ(levels(file), (Levels{{1, 2}}));
    }
  }
}

TEST_F(TiffFiles, PreviewsThatAreAllThereIsAreFrames) {
  EXPECT_THAT(stack(tiff_of({preview_of({1, 2}, 5), preview_of({1, 1}, 9), preview_of({1, 2}, 6)})),
              ElementsAre(5, 5, 6, 6));
}

TEST_F(TiffFiles, PagesOfUnlikeSizesAreRefusedOnlyIfTheyAreRead) {
  const Page page{{1, 2}, {1, 2}};
  const std::string file = tiff_of({page, page, {{1, 1}, {3}}});
  EXPECT_THAT([&] { stack(file); }, refuses("alone with ReadOptions::first_only"));
  EXPECT_EQ(read_requested<float>(saved(file), {.most_frames = 2}).size().frames, 2);
}

TEST_F(TiffFiles, GreyPlanesAreFramesAndAlphaIsNot) {
  for (const std::size_t tile_side : {0U, 16U}) {
    Page page{{1, 2}, {1, 3, 9, 5, 2, 4, 9, 6}, 8, {{TIFFTAG_PLANARCONFIG, PLANARCONFIG_SEPARATE}}, tile_side};
    EXPECT_THAT(stack(tiff_of({page})), ElementsAre(1, 2, 3, 4, 9, 9, 5, 6));
    EXPECT_EQ(conversion_, "");
    page.adjust = [](TIFF* tiff) {
      const std::array<std::uint16_t, 3> extras = {EXTRASAMPLE_UNSPECIFIED, EXTRASAMPLE_UNASSALPHA,
                                                   EXTRASAMPLE_UNSPECIFIED};
      TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 3, extras.data());
    };
    const std::string file = tiff_of({page, page});
    EXPECT_THAT(stack(file), ElementsAre(1, 2, 3, 4, 5, 6, 1, 2, 3, 4, 5, 6));
    EXPECT_EQ(read_requested<float>(saved(file), {.most_frames = 4}).size().frames, 4);
  }
}

enum class StackMaker : std::uint8_t { imagej, tifffile, old_tifffile, metamorph };
constexpr auto kStackMakers = {StackMaker::imagej, StackMaker::tifffile, StackMaker::old_tifffile,
                               StackMaker::metamorph};

Page announcing(Page page, StackMaker maker, BatchSize size) {
  const auto described = [&](const std::string& text) { return with_text(page, TIFFTAG_IMAGEDESCRIPTION, text); };
  const std::string shape = fmt::format("{}, {}, {}", size.frames, size.frame.rows, size.frame.cols);
  if (maker == StackMaker::imagej) return described(fmt::format("ImageJ=1.54f\nimages={0}\nslices={0}\n", size.frames));
  if (maker == StackMaker::tifffile) return described(R"({"shape": [)" + shape + R"(], "truncated": true})");
  if (maker == StackMaker::old_tifffile) return described("shape=(" + shape + ")");
  page.adjust = [=](TIFF* tiff) {
    constexpr std::uint32_t kUic2 = 33629;
    set_own_tag(tiff, kUic2, TIFF_RATIONAL, size.frames, std::vector<double>(size.frames).data());
  };
  return page;
}

TEST_F(TiffFiles, AStackWithOneDirectoryGivesAllItsFrames) {
  Random random(1);
  for (int trial = 0; trial < 100; ++trial) {
    const std::size_t strip_rows = random.between(1, 4);
    const BatchSize size(random.between(1, 6), {strip_rows * random.between(1, 3), random.between(1, 9)});
    // The frames are written as one tall image, which its tags then cut short.
    Page tall{{size.frames * size.frame.rows, size.frame.cols}, {}, random.pick({8U, 16U, 32U}), {}, 0, strip_rows};
    std::vector<std::uint32_t> expected(size.pixels());
    for (std::uint32_t& value : expected)
      value = static_cast<std::uint32_t>(random.between(0, (1ULL << tall.bits) - 1));
    tall.samples.assign(expected.begin(), expected.end());
    const std::string file =
        with_tag(tiff_of({announcing(tall, random.pick(kStackMakers), size)}, random.pick({"wl", "wb"})),
                 TIFFTAG_IMAGELENGTH, static_cast<std::uint32_t>(size.frame.rows));
    ASSERT_EQ(stack<std::uint32_t>(file), expected) << "trial " << trial;
    const std::size_t most = random.between(1, 7);
    EXPECT_EQ(read_requested<float>(saved(file), {.options = {.advice = &advice_}, .most_frames = most}).size(),
              BatchSize(std::min(most, size.frames), size.frame));
  }
}

TEST_F(TiffFiles, AStackThatLacksItsOtherFramesIsRefused) {
  for (const StackMaker maker : kStackMakers) {
    // The file is long enough for three such images, but its directory is where they would be.
    const std::string file = tiff_of({announcing({{1, 2}, {1, 2}}, maker, {3, {1, 2}})});
    EXPECT_THAT([&] { stack(file); }, refuses("announces 3 images and holds 1"));
    EXPECT_EQ(levels(file), (Levels{{1, 2}}));
  }
}

TEST_F(TiffFiles, AnAnnouncementAddsNoFramesToPagesOrToACompressedCopy) {
  const Page page{{1, 2}, {1, 2}};
  for (const StackMaker maker : {StackMaker::imagej, StackMaker::old_tifffile, StackMaker::metamorph})
    EXPECT_THAT(stack(tiff_of({announcing(page, maker, {2, {1, 2}}), {{1, 2}, {3, 4}}})), ElementsAre(1, 2, 3, 4));
  const Page packed{{1, 2}, {1, 2}, 8, {{TIFFTAG_COMPRESSION, COMPRESSION_LZW}}};
  EXPECT_THAT(stack(tiff_of({announcing(packed, StackMaker::imagej, {2, {1, 2}})})), ElementsAre(1, 2));
  EXPECT_THAT([&] { stack(tiff_of({announcing(packed, StackMaker::metamorph, {2, {1, 2}})})); },
              refuses("compressed MetaMorph"));
}

TEST_F(TiffFiles, ImageJsPalettesAndInversionOnlyShowTheSamples) {
  Page blue{{1, 2}, {200, 7}, 8, {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_PALETTE}}};
  blue.adjust = [](TIFF* tiff) {
    const std::array<std::uint16_t, 256> none{};
    std::array<std::uint16_t, 256> ramp{};
    for (std::size_t i = 0; i < ramp.size(); ++i) ramp.at(i) = static_cast<std::uint16_t>(256 * i);
    TIFFSetField(tiff, TIFFTAG_COLORMAP, none.data(), none.data(), ramp.data());
  };
  const Page inverted{{1, 2}, {200, 7}, 8, {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISWHITE}}};
  for (const Page& page : {blue, inverted}) {
    EXPECT_THAT(stack(tiff_of({announcing(page, StackMaker::imagej, {2, {1, 2}}), page})), ElementsAre(200, 7, 200, 7));
    EXPECT_EQ(conversion_, "");
  }
  EXPECT_THAT(stack(tiff_of({with_text(blue, TIFFTAG_SOFTWARE, "tifffile.py"), inverted})),
              ElementsAre(23, 1, 55, 248));
}

TEST_F(TiffFiles, TrueIsWhiteInAMaskFromTifffile) {
  const Page mask{{1, 2}, {1, 0}, 1, {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISWHITE}}};
  EXPECT_THAT(stack(tiff_of({with_text(mask, TIFFTAG_SOFTWARE, "tifffile.py"), mask})), ElementsAre(255, 0, 255, 0));
  EXPECT_THAT(stack(tiff_of({with_text(mask, TIFFTAG_IMAGEDESCRIPTION, R"({"shape": [1, 2]})")})), ElementsAre(255, 0));
  EXPECT_THAT(stack(tiff_of({with_text(mask, TIFFTAG_SOFTWARE, "a scanner")})), ElementsAre(0, 255));
}

}  // namespace
}  // namespace amasia::test

#endif
