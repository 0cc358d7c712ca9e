#ifdef AMASIA_HAS_TIFF

#include <cmath>
#include <limits>

#include "tests/support/tiff_files.hpp"

namespace amasia::test {
namespace {

using testing::ElementsAre;

Page without_data_at(const std::string& value, const Page& page) { return with_text(page, TIFFTAG_GDAL_NODATA, value); }

TEST_F(TiffFiles, TheNoDataValueIsBlackAndOutsideAutomaticLevels) {
  constexpr float kLeast = std::numeric_limits<float>::lowest();
  const float nan = std::nanf("");
  const std::map<std::uint32_t, std::uint32_t> as_signed = {{TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_INT}};
  const std::vector<std::pair<const char*, Page>> cases = {
      {"255", {{1, 4}, {255, 10, 11, 15}}},
      {"65535", {{1, 4}, {65535, 200, 251, 455}, 16}},
      {"-32768", {{1, 4}, {0x8000, 200, 251, 455}, 16, as_signed}},
      {"-9999.0 ", {{1, 4}, {0x1'0000'0000 - 9999, 200, 251, 455}, 32, as_signed}},
      {"0", {{1, 4}, {0, 15, 14, 10}, 8, {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISWHITE}}}},
      {"-9999", {{1, 4}, {0xF0E2, 0, 0x3C00, 0x4500}, 16, {{TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP}}}},
      {"-3.4028234663852886e+38", page_of_floats({kLeast, 0, 1, 5})},
      {"-3.402823e+38", page_of_floats({kLeast, 0, 1, 5})},
      {"-inf", page_of_floats({-std::numeric_limits<float>::infinity(), 0, 1, 5})},
      {"nan", page_of_floats({nan, 0, 1, 5})},
      {"-9999", page_of_floats({nan, 0, 1, 5})},
      {"-1.7976931348623157e+308", page_of_floats<double>({std::numeric_limits<double>::lowest(), 0, 1, 5})}};
  for (const auto& [value, page] : cases) {
    const std::string file = tiff_of({without_data_at(value, page)});
    EXPECT_THAT(stack(file, AutoLevels{}), ElementsAre(0, 0, 51, 255)) << value;
    EXPECT_THAT(conversion_, testing::HasSubstr("no data"));
    EXPECT_EQ(stack(file).front(), 0) << value;
    EXPECT_EQ(stack<float>(file).front(), 0) << value;
  }
}

TEST_F(TiffFiles, NoDataNeitherLosesARangeNorMakesOne) {
  EXPECT_EQ(levels(tiff_of({without_data_at("-9999", page_of_floats({-9999, 10, 200}))})), (Levels{{0, 10, 200}}));
  EXPECT_THAT(reading(tiff_of({without_data_at("65535", {{1, 3}, {65535, 1, 90}, 16})})), refuses("from 1 to 90"));
  const std::string empty = tiff_of({without_data_at("7", {{1, 2}, {7, 7}, 16})});
  EXPECT_EQ(levels(empty), (Levels{{0, 0}}));
  EXPECT_THAT([&] { stack(empty, AutoLevels{}); }, refuses("no pixel has data"));
  EXPECT_THAT(reading(tiff_of({without_data_at("-3,4e38", {{1, 1}, {1}})})), refuses("'-3,4e38' is not a number"));
}

TEST_F(TiffFiles, AColourLacksDataOnlyInAllItsChannels) {
  const Page page{
      {1, 2}, {255, 255, 255, 255, 0, 0}, 8, {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB}, {TIFFTAG_ORIENTATION, 2}}};
  EXPECT_EQ(levels(tiff_of({without_data_at("255", page)})), (Levels{{76, 0}}));
}

TEST_F(TiffFiles, AbsentStripsAndTilesHaveNoData) {
  Random random(1);
  for (int trial = 0; trial < 60; ++trial) {
    Page page{.size = {random.between(17, 50), random.between(2, 50)}, .bits = random.pick({8U, 16U, 32U})};
    page.tile_side = random.pick<std::size_t>({0, 16});
    page.tags = {{TIFFTAG_COMPRESSION, random.pick({COMPRESSION_NONE, COMPRESSION_LZW})},
                 {TIFFTAG_SAMPLEFORMAT, random.pick({SAMPLEFORMAT_UINT, SAMPLEFORMAT_INT})}};
    const std::size_t block_cols = page.tile_side > 0 ? 16 : page.size.cols;
    const std::size_t across = (page.size.cols + block_cols - 1) / block_cols;
    const std::size_t down = (page.size.rows + 15) / 16;
    // One block at the left edge is kept, and has both values.
    const std::size_t kept = across * random.between(0, down - 1);
    for (std::uint32_t block = 0; block < across * down; ++block) {
      if (block != kept && random.one_in(2)) page.absent_blocks.insert(block);
    }
    std::vector<std::uint8_t> expected;
    for (std::size_t y = 0; y < page.size.rows; ++y) {
      for (std::size_t x = 0; x < page.size.cols; ++x) {
        page.samples.push_back(100 + x % 2);
        const auto block = static_cast<std::uint32_t>(y / 16 * across + x / block_cols);
        expected.push_back(x % 2 == 0 || page.absent_blocks.contains(block) ? 0 : 255);
      }
    }
    ASSERT_EQ(stack(tiff_of({page}), AutoLevels{}), expected) << "trial " << trial;
  }
}

TEST_F(TiffFiles, AnAbsentPlaneOfAColourIsZero) {
  Page red{{1, 1},
           {255, 9, 9},
           8,
           {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB}, {TIFFTAG_PLANARCONFIG, PLANARCONFIG_SEPARATE}},
           16};
  red.absent_blocks = {1, 2};
  EXPECT_EQ(levels(tiff_of({red})), Levels{{76}});
  EXPECT_THAT(reading(tiff_of({without_data_at("9", red)})), refuses("lack some colours"));
}

TEST_F(TiffFiles, ADamagedSizeIsNotTakenForAbsentBlocks) {
  for (const std::size_t tile_side : {0U, 16U}) {
    const Page page{{32, 1}, std::vector<std::uint64_t>(32), 8, {{TIFFTAG_COMPRESSION, COMPRESSION_LZW}}, tile_side};
    EXPECT_THAT(reading(with_tag(tiff_of({page}), TIFFTAG_IMAGELENGTH, 48)), refuses("fewer strips or tiles"));
  }
}

}  // namespace
}  // namespace amasia::test

#endif
