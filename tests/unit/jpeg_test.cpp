#include "harness/inputs/patterns.hpp"
#include "tests/support/image_files.hpp"

namespace amasia::test {
namespace {

Image<std::uint8_t> flat_colour(const std::vector<int>& colour) {
  return tabulate<std::uint8_t>({2, 3 * colour.size()},
                                [&](std::size_t, std::size_t x) { return colour[x % colour.size()]; });
}

TEST_F(ImageFiles, JpegColoursBecomeGrey) {
  for (const J_COLOR_SPACE stored : {JCS_YCbCr, JCS_RGB}) {
    const auto store = [=](jpeg_compress_struct& jpeg) { jpeg_set_colorspace(&jpeg, stored); };
    EXPECT_EQ(levels(jpeg_of(flat_colour({200, 100, 50}), {JCS_RGB, 3, store})), Levels(2, {124, 124, 124}));
    EXPECT_EQ(conversion_, "colour converted to grey");
  }
  for (const J_COLOR_SPACE stored : {JCS_CMYK, JCS_YCCK}) {
    const auto store = [=](jpeg_compress_struct& jpeg) { jpeg_set_colorspace(&jpeg, stored); };
    // The inks (0, 0, 0, 155) and (255, 0, 0, 0), stored as Adobe does.
    EXPECT_EQ(levels(jpeg_of(flat_colour({255, 255, 255, 100}), {JCS_CMYK, 4, store})), Levels(2, {100, 100, 100}));
    EXPECT_NEAR(read(jpeg_of(flat_colour({0, 255, 255, 255}), {JCS_CMYK, 4, store}))(0, 0), 179, 1);
  }
}

TEST_F(ImageFiles, AJpegNeedsAllItsScansButNoEndMarker) {
  static constexpr std::array<jpeg_scan_info, 3> kScanForEachChannel = {
      {{1, {1}, 0, 63, 0, 0}, {1, {2}, 0, 63, 0, 0}, {1, {0}, 0, 63, 0, 0}}};
  const std::vector<std::function<void(jpeg_compress_struct&)>> kinds = {
      [](jpeg_compress_struct&) {}, [](jpeg_compress_struct& jpeg) { jpeg_simple_progression(&jpeg); },
      [](jpeg_compress_struct& jpeg) { jpeg.restart_interval = 1; },
      [](jpeg_compress_struct& jpeg) {
        jpeg.scan_info = kScanForEachChannel.data();
        jpeg.num_scans = 3;
      }};
  for (const auto& kind : kinds) {
    const std::string file = jpeg_of(generate_noise({9, 3 * 17}, 1), {JCS_RGB, 3, kind});
    const std::size_t scans_end = file.size() - 2;
    EXPECT_EQ(levels(file.substr(0, scans_end)), levels(file));
    for (std::size_t length = 3; length < scans_end; ++length) {
      ASSERT_THAT(reading(file.substr(0, length)), refuses("truncated")) << length << " of " << file.size() << " bytes";
    }
  }
}

#ifdef AMASIA_HAS_EXIF
std::string exif_with_orientation(char number, bool is_big_endian) {
  using namespace std::string_literals;
  return is_big_endian ? "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s + number + "\0\0\0\0\0\0"s
                       : "Exif\0\0II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0"s + number + "\0\0\0\0\0\0\0"s;
}

TEST_F(ImageFiles, AJpegIsTurnedUpright) {
  // Each number is a flat block, which JPEG keeps exactly. Two fill more than one of the squares that are turned.
  constexpr std::size_t kBlock = 24;
  const auto enlarged = [&](const Levels& blocks) {
    return tabulate<std::uint8_t>({kBlock * blocks.size(), kBlock * blocks[0].size()},
                                  [&](std::size_t y, std::size_t x) { return 32 * blocks[y / kBlock][x / kBlock]; });
  };
  const Levels stored = {{1, 2, 3}, {4, 5, 6}};
  const std::vector<Levels> shown = {stored,
                                     stored,
                                     {{3, 2, 1}, {6, 5, 4}},
                                     {{6, 5, 4}, {3, 2, 1}},
                                     {{4, 5, 6}, {1, 2, 3}},
                                     {{1, 4}, {2, 5}, {3, 6}},
                                     {{4, 1}, {5, 2}, {6, 3}},
                                     {{6, 3}, {5, 2}, {4, 1}},
                                     {{3, 6}, {2, 5}, {1, 4}},
                                     stored};
  for (std::size_t number = 0; number < shown.size(); ++number) {
    for (const bool is_big_endian : {false, true}) {
      const std::string exif = exif_with_orientation(static_cast<char>(number), is_big_endian);
      EXPECT_EQ(levels(jpeg_of(enlarged(stored), {.exif = exif})), grid_of(enlarged(shown[number]))) << number;
      EXPECT_EQ(conversion_, shown[number] == stored ? "" : "turned upright");
    }
  }
  const std::string damaged = exif_with_orientation(6, true).substr(0, 17);
  EXPECT_EQ(levels(jpeg_of(enlarged(stored), {.exif = damaged})), grid_of(enlarged(stored)));
}
#endif

}  // namespace
}  // namespace amasia::test
