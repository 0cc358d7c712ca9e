// read_pixels(): from a page's strips or tiles to a raster.

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "files/tiff/colours.hpp"
#include "files/tiff/no_data.hpp"
#include "files/tiff/samples.hpp"

namespace amasia {
namespace {

Raster empty_raster(const TiffPage& page) {
  Raster raster{.size = page.size, .channels = page.channels(), .orientation = page.orientation};
  if (page.colours == Colours::other) return raster;
  raster.is_float = page.is_float;
  if (!page.is_float) raster.maxval = static_cast<std::uint32_t>((std::uint64_t{1} << page.bits) - 1);
  if (page.is_signed) raster.least = -static_cast<int>(raster.maxval / 2) - 1;
  if (page.zero_is_white) raster.steps.emplace_back("inverted, as its 0 is white");
  if (page.samples > page.channels() * page.frame_planes.size())
    raster.steps.emplace_back("alpha or other extra channels ignored");
  return raster;
}

/// Fills a raster as the blocks arrive, so that a damaged file fails before much memory is touched.
class FrameReader {
 public:
  FrameReader(TiffHandle& tiff, const TiffPage& page, std::size_t first_plane)
      : tiff_(tiff),
        page_(page),
        first_plane_(first_plane),
        raster_(empty_raster(page)),
        buffer_(std::make_unique_for_overwrite<std::uint8_t[]>(page.block_bytes())) {
    if (page.colours == Colours::other) rgba_.emplace(tiff, page);
  }

  Raster read() && {
    const Size size = page_.size;
    for (std::size_t top = 0; top < size.rows; top += page_.block.rows) {
      for (std::size_t left = 0; left < size.cols; left += page_.block.cols)
        read_place(
            {top, left, {std::min(page_.block.rows, size.rows - top), std::min(page_.block.cols, size.cols - left)}});
    }
    return std::move(raster_);
  }

 private:
  void read_place(BlockPlace place) {
    bool has_data = false;
    for (std::size_t i = 0; i < page_.planes(); ++i)
      has_data = has_data || !is_absent(tiff_, page_, place, first_plane_ + i);
    if (!has_data) {
      leave_out(place);
    } else if (rgba_) {
      convert_colours(*rgba_, place);
    } else {
      for (std::size_t i = 0; i < page_.planes(); ++i) read_plane(place, i);
    }
  }

  void leave_out(BlockPlace place) {
    grow_to_hold(place);
    for (std::size_t y = place.top; y < place.top + place.size.rows; ++y) {
      for (std::size_t x = place.left; x < place.left + place.size.cols; ++x)
        raster_.mark_missing(y * page_.size.cols + x);
    }
  }

  void convert_colours(RgbaReader& rgba, BlockPlace place) {
    // Our own decoding finds the damage that libtiff's would pass over.
    for (std::size_t i = 0; i < page_.planes() && page_.compression == COMPRESSION_JPEG; ++i)
      decode_block(tiff_, page_, place, i, buffer_.get());
    rgba.decode(place);
    grow_to_hold(place);
    rgba.copy(place, raster_);
  }

  void read_plane(BlockPlace place, std::size_t channel) {
    if (!is_absent(tiff_, page_, place, first_plane_ + channel)) {
      decode_block(tiff_, page_, place, first_plane_ + channel, buffer_.get());
    } else if (page_.no_data.value_or(0) == 0) {
      std::fill_n(buffer_.get(), place.size.rows * page_.block_row_bytes(), 0);  // one colour is 0 throughout
    } else {
      refuse_kind("with a no-data value and tiles that lack some colours");
    }
    grow_to_hold(place);
    copy_samples(page_, buffer_.get(), place, channel, raster_);
  }

  void grow_to_hold(BlockPlace place) {
    const auto grow = [&](auto& samples, std::size_t each) {
      samples.reserve(raster_.samples() * each);
      samples.resize((place.top + place.size.rows) * page_.size.cols * raster_.channels * each);
    };
    if (page_.needs_doubles() && !rgba_) {
      grow(raster_.doubles, 1);
    } else if (raster_.is_float) {
      grow(raster_.floats, 1);
    } else {
      grow(raster_.bytes, raster_.sample_bytes());
    }
  }

  TiffHandle& tiff_;
  const TiffPage& page_;
  std::size_t first_plane_;
  Raster raster_;
  std::unique_ptr<std::uint8_t[]> buffer_;
  std::optional<RgbaReader> rgba_;
};

template <class Samples>
void check_finite(const Raster& raster, const Samples& samples) {
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (std::abs(samples[i]) <= std::numeric_limits<float>::max() || raster.is_missing(i / raster.channels)) continue;
    refuse_sample(raster, i,
                  std::isfinite(samples[i]) ? "is beyond the range of 32-bit floats" : "is not a finite number");
  }
}

void invert(Raster& raster) {
  for (double& sample : raster.doubles) sample = raster.maxval - sample;
  for (float& sample : raster.floats) sample = 255 - sample;
  // maxval has all its bits set, and of two bytes the high one comes first.
  const auto high = static_cast<std::uint8_t>(raster.maxval >> 8);
  const auto low = static_cast<std::uint8_t>(raster.maxval);
  const std::span bytes(raster.bytes);
  if (raster.sample_bytes() == 1) {
    for (std::uint8_t& byte : bytes) byte ^= low;
    return;
  }
  for (std::size_t i = 0; i < bytes.size() / 2; ++i) {
    bytes[2 * i] ^= high;
    bytes[2 * i + 1] ^= low;
  }
}

}  // namespace

Raster read_pixels(TiffHandle& tiff, const TiffPage& page, std::size_t first_plane) {
  Raster raster = FrameReader(tiff, page, first_plane).read();
  if (page.colours != Colours::other) mark_no_data(page, raster);
  check_finite(raster, raster.floats);
  check_finite(raster, raster.doubles);
  if (page.zero_is_white) invert(raster);
  if (page.colours == Colours::palette) return with_palette(tiff, std::move(raster));
  return raster;
}

}  // namespace amasia
