// TIFF files whose strips or tiles are JPEG streams.

#ifdef AMASIA_HAS_TIFF

#include "files/frames.hpp"
#include "harness/inputs/patterns.hpp"
#include "tests/support/tiff_files.hpp"

namespace amasia::test {
namespace {

constexpr Size kStripSize{16, 24};

class JpegStrips : public TiffFiles {
 protected:
  /// A page with this one strip.
  std::string tiff_around(std::string strip, std::uint32_t colours = PHOTOMETRIC_MINISBLACK, std::size_t channels = 1) {
    Page page{kStripSize, std::vector<std::uint64_t>(channels * kStripSize.pixels())};
    page.tags = {{TIFFTAG_COMPRESSION, COMPRESSION_JPEG}, {TIFFTAG_PHOTOMETRIC, colours}};
    page.adjust = [&](TIFF* tiff) { TIFFWriteRawStrip(tiff, 0, strip.data(), std::ssize(strip)); };
    page.absent_blocks = {0};
    return tiff_of({page});
  }

  const std::string whole_ = jpeg_of(generate_noise(kStripSize, 1));
};

std::string padded_before(const char* marker, std::string stream) {
  return stream.insert(stream.rfind(marker), 2, '\0');
}

TEST_F(JpegStrips, GiveWhatLibtiffDecodes) {
  Random random(1);
  for (int trial = 0; trial < 30; ++trial) {
    const auto colours = random.pick<std::uint32_t>({PHOTOMETRIC_MINISBLACK, PHOTOMETRIC_RGB, PHOTOMETRIC_YCBCR});
    Page page{.size = {random.between(1, 50), random.between(1, 50)},
              .tile_side = random.pick<std::size_t>({0, 16, 32})};
    page.samples.resize(page.size.pixels() * (colours == PHOTOMETRIC_MINISBLACK ? 1 : 3));
    for (std::uint64_t& sample : page.samples) sample = random.between(0, 255);
    page.tags = {{TIFFTAG_COMPRESSION, COMPRESSION_JPEG}, {TIFFTAG_PHOTOMETRIC, colours}};
    if (colours == PHOTOMETRIC_RGB && random.one_in(2)) page.tags[TIFFTAG_PLANARCONFIG] = PLANARCONFIG_SEPARATE;
    page.adjust = [](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB); };
    const std::string file = tiff_of({page});

    std::vector<std::uint32_t> pixels(page.size.pixels());
    const std::unique_ptr<TIFF, void (*)(TIFF*)> tiff(TIFFOpen(saved(file).c_str(), "r"), TIFFClose);
    ASSERT_EQ(
        TIFFReadRGBAImageOriented(tiff.get(), static_cast<std::uint32_t>(page.size.cols),
                                  static_cast<std::uint32_t>(page.size.rows), pixels.data(), ORIENTATION_TOPLEFT, 1),
        1);
    for (std::uint32_t& pixel : pixels)
      pixel = (299 * TIFFGetR(pixel) + 587 * TIFFGetG(pixel) + 114 * TIFFGetB(pixel) + 500) / 1000;
    ASSERT_THAT(stack(file), testing::ElementsAreArray(pixels)) << "trial " << trial;
  }
}

TEST_F(JpegStrips, MayHavePaddingOrNoEndMarker) {
  for (const std::string& strip : {padded_before("\xFF\xD9", whole_), padded_before("\xFF\xDA", whole_), whole_ + "ab",
                                   whole_.substr(0, whole_.size() - 2)})
    EXPECT_EQ(levels(tiff_around(strip)), levels(whole_));
}

TEST_F(JpegStrips, ThatAreCutShortAreRefusedEvenAfterPadding) {
  const auto cut_short = [](const std::string& stream) {
    return padded_before("\xFF\xDA", stream).substr(0, stream.size() - 40) + "\xFF\xD9";
  };
  EXPECT_THAT(reading(tiff_around(cut_short(whole_))), refuses("truncated"));
  const std::string inks = jpeg_of(generate_noise({kStripSize.rows, 4 * kStripSize.cols}, 1), {JCS_CMYK, 4});
  EXPECT_EQ(levels(tiff_around(padded_before("\xFF\xDA", inks), PHOTOMETRIC_SEPARATED, 4)),
            levels(tiff_around(inks, PHOTOMETRIC_SEPARATED, 4)));
  EXPECT_THAT(reading(tiff_around(cut_short(inks), PHOTOMETRIC_SEPARATED, 4)), refuses("truncated"));
}

TEST_F(JpegStrips, MustFitTheirPage) {
  for (const Size size : {Size{16, 23}, {16, 25}, {15, 24}})
    EXPECT_THAT(reading(tiff_around(jpeg_of(generate_noise(size, 1)))), refuses("its page needs 16x24"));
  EXPECT_THAT(reading(tiff_around(whole_, PHOTOMETRIC_RGB, 3)), refuses("its page needs 16x24 with 3"));
  EXPECT_EQ(read(tiff_around(jpeg_of(generate_noise({20, 24}, 1)))).size(), kStripSize) << "a last strip may be full";
}

TEST_F(JpegStrips, CannotPromiseMuchMemory) {
  const ReadRequest request{.admit = [](BatchSize) { throw InputError("admitted"); }};
  const std::string file = with_tag(tiff_around(whole_), TIFFTAG_IMAGEWIDTH, 16'000'000);
  EXPECT_THAT([&] { read_requested<float>(saved(file), request); }, refuses("more pixels than it can hold"));
}

TEST_F(JpegStrips, InYCbCrAreKnownEvenIfThePageSaysRgb) {
  const std::string strip = jpeg_of(generate_noise({kStripSize.rows, 3 * kStripSize.cols}, 1), {JCS_RGB, 3});
  EXPECT_EQ(levels(tiff_around(strip, PHOTOMETRIC_RGB, 3)), levels(tiff_around(strip, PHOTOMETRIC_YCBCR, 3)));
}

}  // namespace
}  // namespace amasia::test

#endif
