#pragma once

#include <cstdio>
// libjpeg's header needs <cstdio> before it.
#include <jpeglib.h>

#include <functional>

#include "amasia/image_file.hpp"
#include "files/whole_file.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/images.hpp"
#include "tests/support/scratch_folder.hpp"

namespace amasia::test {

class ImageFiles : public testing::Test {
 protected:
  template <class T = std::uint8_t>
  Image<T> read(const std::string& bytes) {
    return read_image<T>(saved(bytes), {.conversion = &conversion_});
  }
  Levels levels(const std::string& bytes) { return grid_of(read(bytes)); }
  auto reading(const std::string& bytes) {
    return [this, bytes] { read(bytes); };
  }

  /// The pixels of all the frames.
  template <class T = std::uint8_t>
  std::vector<T> stack(const std::string& bytes, decltype(ReadOptions::levels) window = {}) {
    const Batch<T> frames =
        read_frames<T>(saved(bytes), {.levels = window, .conversion = &conversion_, .advice = &advice_});
    return {frames.data(), frames.data() + frames.size().pixels()};
  }

  std::filesystem::path saved(const std::string& bytes) {
    write_file(folder_ / "image", {bytes});
    return folder_ / "image";
  }

  ScratchFolder folder_;
  std::string conversion_;
  std::string advice_;
};

struct JpegStyle {
  J_COLOR_SPACE colours = JCS_GRAYSCALE;
  int channels = 1;
  std::function<void(jpeg_compress_struct&)> adjust = [](jpeg_compress_struct&) {};
  std::string exif{};
};

/// The image's rows hold all the channels.
inline std::string jpeg_of(Image<std::uint8_t> image, const JpegStyle& style = {}) {
  jpeg_error_mgr errors{};
  jpeg_compress_struct jpeg{.err = jpeg_std_error(&errors)};
  jpeg_create_compress(&jpeg);
  std::vector<unsigned char> file(1 << 20);
  unsigned char* start = file.data();
  unsigned long size = file.size();
  jpeg_mem_dest(&jpeg, &start, &size);
  jpeg.image_width = static_cast<JDIMENSION>(static_cast<int>(image.size().cols) / style.channels);
  jpeg.image_height = static_cast<JDIMENSION>(image.size().rows);
  jpeg.input_components = style.channels;
  jpeg.in_color_space = style.colours;
  jpeg_set_defaults(&jpeg);
  style.adjust(jpeg);
  jpeg_start_compress(&jpeg, TRUE);
  if (!style.exif.empty()) {
    jpeg_write_marker(&jpeg, JPEG_APP0 + 1, reinterpret_cast<const JOCTET*>(style.exif.data()),
                      static_cast<unsigned>(style.exif.size()));
  }
  for (std::size_t y = 0; y < image.size().rows; ++y) {
    JSAMPROW row = &image(y, 0);
    jpeg_write_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_compress(&jpeg);
  jpeg_destroy_compress(&jpeg);
  return {start, start + size};
}

}  // namespace amasia::test
