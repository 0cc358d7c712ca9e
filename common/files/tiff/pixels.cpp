// read_pixels(): from a page's strips or tiles to a raster.

#include <arpa/inet.h>

#include <cmath>
#include <cstring>
#include <utility>

#include "amasia/error.hpp"
#include "files/tiff/page.hpp"

namespace amasia {
namespace {

template <class T>
T sample_at(const std::uint8_t* row, std::size_t index) {
  T value;
  std::memcpy(&value, row + index * sizeof(T), sizeof(T));
  return value;
}

/// Samples that are not whole bytes follow each other with their highest bits first.
unsigned bits_at(const std::uint8_t* row, std::size_t index, std::size_t bits) {
  const std::size_t end = (index + 1) * bits;
  unsigned window = 0;
  for (std::size_t byte = index * bits / 8; 8 * byte < end; ++byte) window = window << 8 | row[byte];
  return window >> (round_up(end, 8) - end) & ((1U << bits) - 1);
}

/// One channel of a block's row, and where it goes in the raster. The numbers count samples.
struct ChannelRun {
  const std::uint8_t* row;
  std::size_t from, from_step;
  std::size_t to, to_step;
  std::size_t count;
};

template <class Read>
void copy_integers(ChannelRun run, unsigned flip, Raster& raster, const Read& read) {
  std::uint8_t* to = &raster.bytes[run.to * raster.sample_bytes()];
  const bool is_wide = raster.sample_bytes() == 2;
  for (std::size_t i = 0; i < run.count; ++i) {
    const unsigned value = read(run.row, run.from + i * run.from_step) ^ flip;
    if (is_wide) {
      to[2 * i * run.to_step] = static_cast<std::uint8_t>(value >> 8);
      to[2 * i * run.to_step + 1] = static_cast<std::uint8_t>(value);
    } else {
      to[i * run.to_step] = static_cast<std::uint8_t>(value);
    }
  }
}

/// The usual case of the above, which the compiler can vectorize.
void copy_words(const std::uint8_t* from, std::size_t count, unsigned flip, std::uint8_t* to) {
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint16_t stored = htons(static_cast<std::uint16_t>(sample_at<std::uint16_t>(from, i) ^ flip));
    std::memcpy(to + 2 * i, &stored, sizeof(stored));
  }
}

void copy_floats(ChannelRun run, bool zero_is_white, Raster& raster) {
  for (std::size_t i = 0; i < run.count; ++i) {
    const auto value = sample_at<float>(run.row, run.from + i * run.from_step);
    if (!std::isfinite(value)) refuse_sample(raster, run.to + i * run.to_step, "is not a finite number");
    raster.floats[run.to + i * run.to_step] = zero_is_white ? 255 - value : value;
  }
}

void copy_run(const TiffPage& page, const ChannelRun& run, Raster& raster) {
  // Flipping the top bit shifts a signed range to start at 0, and flipping them all turns it round.
  const unsigned flip = (page.is_signed ? (raster.maxval + 1) / 2 : 0) ^ (page.zero_is_white ? raster.maxval : 0);
  if (page.is_float) {
    copy_floats(run, page.zero_is_white, raster);
  } else if (page.bits == 8 && flip == 0 && run.from_step == 1 && run.to_step == 1) {
    std::memcpy(&raster.bytes[run.to], run.row + run.from, run.count);
  } else if (page.bits == 16 && run.from_step == 1 && run.to_step == 1) {
    copy_words(run.row + 2 * run.from, run.count, flip, &raster.bytes[2 * run.to]);
  } else if (page.bits == 8) {
    copy_integers(run, flip, raster, [](auto row, std::size_t i) { return row[i]; });
  } else if (page.bits == 16) {
    copy_integers(run, flip, raster, [](auto row, std::size_t i) { return sample_at<std::uint16_t>(row, i); });
  } else {
    copy_integers(run, flip, raster, [bits = page.bits](auto row, std::size_t i) { return bits_at(row, i, bits); });
  }
}

struct BlockPlace {
  std::size_t top, left, plane;
};

void read_block(TiffHandle& tiff, const TiffPage& page, BlockPlace place, std::uint8_t* buffer, Raster& raster) {
  const auto top = static_cast<std::uint32_t>(place.top);
  const auto left = static_cast<std::uint32_t>(place.left);
  const auto plane = static_cast<std::uint16_t>(place.plane);
  const std::size_t rows = std::min(page.block.rows, page.size.rows - top);
  const auto room = static_cast<tmsize_t>(page.block_bytes());
  const tmsize_t got =
      page.is_tiled ? TIFFReadEncodedTile(tiff.get(), TIFFComputeTile(tiff.get(), left, top, 0, plane), buffer, room)
                    : TIFFReadEncodedStrip(tiff.get(), TIFFComputeStrip(tiff.get(), top, plane), buffer, room);
  tiff.check_strictly(std::cmp_greater_equal(got, rows * page.block_row_bytes()));

  // The raster is filled as the blocks arrive, so that a damaged file fails before much memory is touched.
  const std::size_t samples = (top + rows) * page.size.cols * raster.channels;
  page.is_float ? raster.floats.resize(samples) : raster.bytes.resize(samples * raster.sample_bytes());

  const std::size_t cols = std::min(page.block.cols, page.size.cols - left);
  const std::size_t together = page.samples_together();
  for (std::size_t y = 0; y < rows; ++y) {
    const std::uint8_t* row = buffer + y * page.block_row_bytes();
    const std::size_t first = ((top + y) * page.size.cols + left) * raster.channels;
    if (together == raster.channels) {
      copy_run(page, {row, 0, 1, first, 1, cols * together}, raster);
      continue;
    }
    for (std::size_t channel = 0; channel < page.colours() / page.planes(); ++channel)
      copy_run(page, {row, channel, together, first + plane + channel, raster.channels, cols}, raster);
  }
}

/// Writers widen 8-bit colours by 256, by 257 or not at all, so the high byte counts, or the low if that is all.
Raster with_palette(const TiffHandle& tiff, const Raster& indices) {
  std::uint16_t* red = nullptr;
  std::uint16_t* green = nullptr;
  std::uint16_t* blue = nullptr;
  if (TIFFGetField(tiff.get(), TIFFTAG_COLORMAP, &red, &green, &blue) == 0)
    throw InputError("bad TIFF data: its palette is missing");
  int shift = 0;
  for (std::size_t i = 0; i <= indices.maxval; ++i) shift = (red[i] | green[i] | blue[i]) > 255 ? 8 : shift;

  Raster colours{.size = indices.size, .channels = 3, .orientation = indices.orientation, .steps = indices.steps};
  colours.bytes.reserve(colours.samples());
  for (std::size_t i = 0; i < indices.samples(); ++i) {
    for (const std::uint16_t* channel : {red, green, blue})
      colours.bytes.push_back(static_cast<std::uint8_t>(channel[indices.integer(i)] >> shift));
  }
  return colours;
}

}  // namespace

Raster read_pixels(TiffHandle& tiff, const TiffPage& page) {
  Raster raster{.size = page.size,
                .channels = page.colours(),
                .maxval = page.is_float ? 255 : (1U << page.bits) - 1,
                .least = page.is_signed ? -(1 << (page.bits - 1)) : 0,
                .is_float = page.is_float,
                .orientation = page.orientation};
  if (page.zero_is_white) raster.steps.emplace_back("inverted, as its 0 is white");
  if (page.samples > page.colours()) raster.steps.emplace_back("alpha or other extra channels ignored");
  page.is_float ? raster.floats.reserve(raster.samples())
                : raster.bytes.reserve(raster.samples() * raster.sample_bytes());

  const auto buffer = std::make_unique_for_overwrite<std::uint8_t[]>(page.block_bytes());
  for (std::size_t top = 0; top < page.size.rows; top += page.block.rows) {
    for (std::size_t left = 0; left < page.size.cols; left += page.block.cols) {
      for (std::size_t plane = 0; plane < page.planes(); ++plane)
        read_block(tiff, page, {top, left, plane}, buffer.get(), raster);
    }
  }
  if (page.has_palette) raster = with_palette(tiff, raster);
  return raster;
}

}  // namespace amasia
