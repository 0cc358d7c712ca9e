#pragma once

#include <tiffio.h>

#include <bit>
#include <cstring>
#include <map>
#include <set>

#include "tests/support/image_files.hpp"

namespace amasia::test {

/// A page to write.
struct Page {
  Size size;
  std::vector<std::uint64_t> samples;  ///< their bits, pixel by pixel
  std::uint32_t bits = 8;
  std::map<std::uint32_t, std::uint32_t> tags{};
  std::size_t tile_side = 0;
  std::size_t strip_rows = 16;
  std::function<void(TIFF*)> adjust = [](TIFF*) {};
  std::set<std::uint32_t> absent_blocks{};

  [[nodiscard]] std::size_t channels() const { return samples.size() / size.pixels(); }
  [[nodiscard]] bool is_planar() const {
    return tags.contains(TIFFTAG_PLANARCONFIG) && tags.at(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  }
};

inline void put_sample(std::uint8_t* row, std::size_t index, std::size_t bits, std::uint64_t value) {
  static_assert(std::endian::native == std::endian::little);
  if (bits % 8 == 0) std::memcpy(row + index * bits / 8, &value, bits / 8);
  for (std::size_t bit = 0; bit < bits && bits % 8 != 0; ++bit) {
    const std::size_t place = index * bits + bit;
    if ((value >> (bits - 1 - bit) & 1) != 0) row[place / 8] |= static_cast<std::uint8_t>(0x80U >> place % 8);
  }
}

inline std::vector<std::uint8_t> block_of(const Page& page, Size block, Size corner, std::size_t plane) {
  const std::size_t together = page.is_planar() ? 1 : page.channels();
  const std::size_t row_bytes = (block.cols * together * page.bits + 7) / 8;
  const std::size_t rows = std::min(block.rows, page.size.rows - corner.rows);
  std::vector<std::uint8_t> bytes((page.tile_side > 0 ? block.rows : rows) * row_bytes);
  for (std::size_t y = 0; y < rows; ++y) {
    const std::size_t first = ((corner.rows + y) * page.size.cols + corner.cols) * page.channels() + plane;
    for (std::size_t i = 0; i < std::min(block.cols, page.size.cols - corner.cols) * together; ++i)
      put_sample(&bytes[y * row_bytes], i, page.bits, page.samples[first + i * page.channels() / together]);
  }
  return bytes;
}

inline void write_test_page(TIFF* tiff, const Page& page) {
  const Size block = page.tile_side > 0 ? Size{page.tile_side, page.tile_side} : Size{page.strip_rows, page.size.cols};
  std::map<std::uint32_t, std::size_t> tags = {
      {TIFFTAG_IMAGELENGTH, page.size.rows},       {TIFFTAG_IMAGEWIDTH, page.size.cols},
      {TIFFTAG_BITSPERSAMPLE, page.bits},          {TIFFTAG_SAMPLESPERPIXEL, page.channels()},
      {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG}, {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK}};
  tags[page.tile_side > 0 ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP] = block.rows;
  if (page.tile_side > 0) tags[TIFFTAG_TILEWIDTH] = block.cols;
  for (const auto& [tag, value] : page.tags) tags[tag] = value;
  for (const auto& [tag, value] : tags) TIFFSetField(tiff, tag, static_cast<std::uint32_t>(value));
  page.adjust(tiff);
  if (!page.absent_blocks.empty()) TIFFWriteCheck(tiff, TIFFIsTiled(tiff), "test");

  std::uint32_t number = 0;
  for (std::size_t plane = 0; plane < (page.is_planar() ? page.channels() : 1); ++plane) {
    for (std::size_t top = 0; top < page.size.rows; top += block.rows) {
      for (std::size_t left = 0; left < page.size.cols; left += block.cols, ++number) {
        if (page.absent_blocks.contains(number)) continue;
        std::vector<std::uint8_t> bytes = block_of(page, block, {top, left}, plane);
        (page.tile_side > 0 ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(tiff, number, bytes.data(),
                                                                            std::ssize(bytes));
      }
    }
  }
  TIFFWriteDirectory(tiff);
}

/// Sets a tag that libtiff may not know.
inline void set_own_tag(TIFF* tiff, std::uint32_t tag, TIFFDataType type, std::size_t count, const void* values) {
  static std::string name = "Own";
  const TIFFFieldInfo own{tag, TIFF_VARIABLE2, TIFF_VARIABLE2, type, FIELD_CUSTOM, 1, 1, name.data()};
  if (TIFFFindField(tiff, tag, TIFF_ANY) == nullptr) TIFFMergeFieldInfo(tiff, &own, 1);
  if (TIFFFieldPassCount(TIFFFindField(tiff, tag, TIFF_ANY)) == 0) {
    TIFFSetField(tiff, tag, values);
  } else {
    TIFFSetField(tiff, tag, static_cast<std::uint32_t>(count), values);
  }
}

inline Page with_text(Page page, std::uint32_t tag, const std::string& text) {
  page.adjust = [=, before = page.adjust](TIFF* tiff) {
    before(tiff);
    set_own_tag(tiff, tag, TIFF_ASCII, text.size() + 1, text.c_str());
  };
  return page;
}

/// One row of floats or doubles.
template <class T = float>
Page page_of_floats(const std::vector<std::type_identity_t<T>>& values) {
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  Page page{{1, values.size()}, {}, 8 * sizeof(T), {{TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP}}};
  for (const T value : values) page.samples.push_back(std::bit_cast<Bits>(value));
  return page;
}

/// In a file that is not BigTIFF, sets the last page's tag that holds one short number.
inline std::string with_tag(std::string file, std::uint16_t tag, std::uint32_t value) {
  const auto stored = [is_big_endian = file[0] == 'M'](auto number) {
    std::string bytes(reinterpret_cast<const char*>(&number), sizeof(number));
    return is_big_endian ? std::string(bytes.rbegin(), bytes.rend()) : bytes;
  };
  const auto entry = [&](std::uint16_t type) { return stored(tag) + stored(type) + stored(std::uint32_t{1}); };
  return file.replace(file.rfind(entry(TIFF_SHORT)), 12, entry(TIFF_LONG) + stored(value));
}

class TiffFiles : public ImageFiles {
 protected:
  /// `mode` is libtiff's: "wb" is big-endian, and "w8" BigTIFF.
  std::string tiff_of(const std::vector<Page>& pages, const char* mode = "wl") {
    TIFF* tiff = TIFFOpen((folder_ / "made.tif").c_str(), mode);
    for (const Page& page : pages) write_test_page(tiff, page);
    TIFFClose(tiff);
    return read_file(folder_ / "made.tif");
  }
};

}  // namespace amasia::test
