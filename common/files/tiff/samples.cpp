#include "files/tiff/samples.hpp"

#include <arpa/inet.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace amasia {
namespace {

template <class T>
T sample_at(const std::uint8_t* row, std::size_t index) {
  T value;
  std::memcpy(&value, row + index * sizeof(T), sizeof(T));
  return value;
}

/// Samples that are not whole bytes follow each other with their highest bits first.
std::uint32_t bits_at(const std::uint8_t* row, std::size_t index, std::size_t bits) {
  const std::size_t end = (index + 1) * bits;
  std::uint64_t window = 0;
  for (std::size_t byte = index * bits / 8; 8 * byte < end; ++byte) window = window << 8 | row[byte];
  return static_cast<std::uint32_t>(window >> (round_up(end, 8) - end) & ((std::uint64_t{1} << bits) - 1));
}

/// libtiff puts whole bytes in this machine's order, even three of them.
std::uint32_t long_integer_at(const std::uint8_t* row, std::size_t index, std::size_t bits) {
  if (bits == 32) return sample_at<std::uint32_t>(row, index);
  if (bits != 24 || std::endian::native == std::endian::big) return bits_at(row, index, bits);
  const std::uint8_t* bytes = row + 3 * index;
  return bytes[0] + 256U * bytes[1] + 65536U * bytes[2];
}

float half_at(const std::uint8_t* row, std::size_t index) {
  const auto half = sample_at<std::uint16_t>(row, index);
  const int exponent = half >> 10 & 31;
  const int fraction = half & 1023;
  float size = std::ldexp(static_cast<float>(exponent == 0 ? 2 * fraction : 1024 + fraction), exponent - 25);
  if (exponent == 31) size = fraction == 0 ? std::numeric_limits<float>::infinity() : std::nanf("");
  return half >> 15 == 0 ? size : -size;
}

/// One channel of a block's row, and where it goes in the raster. The numbers count samples.
struct ChannelRun {
  const std::uint8_t* row;
  std::size_t from, from_step;
  std::size_t to, to_step;
  std::size_t count;
};

template <class T, class Read>
void copy_each(ChannelRun run, T* samples, const Read& read) {
  for (std::size_t i = 0; i < run.count; ++i)
    samples[run.to + i * run.to_step] = static_cast<T>(read(run.row, run.from + i * run.from_step));
}

template <class Read>
void copy_short_integers(ChannelRun run, unsigned flip, Raster& raster, const Read& read) {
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

void copy_floats(std::size_t bits, const ChannelRun& run, Raster& raster) {
  if (bits == 16) copy_each(run, raster.floats.data(), half_at);
  if (bits == 32)
    copy_each(run, raster.floats.data(), [](auto row, std::size_t i) { return sample_at<float>(row, i); });
  if (bits == 64) copy_each(run, raster.doubles.data(), sample_at<double>);
}

void copy_run(const TiffPage& page, const ChannelRun& run, Raster& raster) {
  // Flipping the top bit shifts a signed range to start at 0.
  const unsigned flip = page.is_signed ? raster.maxval / 2 + 1 : 0;
  const std::size_t bits = page.bits;
  if (page.is_float) {
    copy_floats(bits, run, raster);
  } else if (page.needs_doubles()) {
    copy_each(run, raster.doubles.data(),
              [=](auto row, std::size_t i) { return long_integer_at(row, i, bits) ^ flip; });
  } else if (bits == 8 && flip == 0 && run.from_step == 1 && run.to_step == 1) {
    std::memcpy(&raster.bytes[run.to], run.row + run.from, run.count);
  } else if (bits == 16 && run.from_step == 1 && run.to_step == 1) {
    copy_words(run.row + 2 * run.from, run.count, flip, &raster.bytes[2 * run.to]);
  } else if (bits == 8) {
    copy_short_integers(run, flip, raster, [](auto row, std::size_t i) { return row[i]; });
  } else if (bits == 16) {
    copy_short_integers(run, flip, raster, [](auto row, std::size_t i) { return sample_at<std::uint16_t>(row, i); });
  } else {
    copy_short_integers(run, flip, raster, [=](auto row, std::size_t i) { return bits_at(row, i, bits); });
  }
}

}  // namespace

void copy_samples(const TiffPage& page, const std::uint8_t* block, BlockPlace place, std::size_t first_channel,
                  Raster& raster) {
  const std::size_t together = page.samples_together();
  for (std::size_t y = 0; y < place.size.rows; ++y) {
    const std::uint8_t* row = block + y * page.block_row_bytes();
    const std::size_t first = ((place.top + y) * page.size.cols + place.left) * raster.channels;
    if (together == raster.channels) {
      copy_run(page, {row, 0, 1, first, 1, place.size.cols * together}, raster);
      continue;
    }
    for (std::size_t channel = 0; channel < raster.channels / page.planes(); ++channel)
      copy_run(page, {row, channel, together, first + first_channel + channel, raster.channels, place.size.cols},
               raster);
  }
}

}  // namespace amasia
