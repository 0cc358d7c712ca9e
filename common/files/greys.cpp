#include "files/greys.hpp"

#include <fmt/format.h>

#include "core/host/parallel_rows.hpp"

namespace amasia {
namespace {

template <std::size_t kChannels, class Sample>
void weigh(const Sample& sample, double offset, std::span<double> greys) {
  for (std::size_t x = 0; x < greys.size(); ++x) {
    const std::size_t i = x * kChannels;
    const auto grey = kChannels < 3 ? 1000 * sample(i) : 299 * sample(i) + 587 * sample(i + 1) + 114 * sample(i + 2);
    greys[x] = grey + offset;
  }
}

template <std::size_t kChannels>
void weigh_pixels(const Raster& raster, std::size_t first_pixel, std::span<double> greys) {
  const std::size_t first = first_pixel * kChannels;
  const double offset = kThousand * raster.least;
  if (!raster.doubles.empty()) {
    weigh<kChannels>([at = &raster.doubles[first]](std::size_t i) { return at[i]; }, offset, greys);
  } else if (raster.is_float) {
    weigh<kChannels>([at = &raster.floats[first]](std::size_t i) { return double{at[i]}; }, offset, greys);
  } else if (raster.sample_bytes() == 2) {
    const std::uint8_t* at = &raster.bytes[2 * first];
    weigh<kChannels>([at](std::size_t i) { return at[2 * i] * 256 + at[2 * i + 1]; }, offset, greys);
  } else {
    weigh<kChannels>([at = &raster.bytes[first]](std::size_t i) { return int{at[i]}; }, offset, greys);
  }
}

}  // namespace

void find_greys(const Raster& raster, std::size_t first_pixel, std::span<double> greys) {
  constexpr std::array kByChannels = {weigh_pixels<1>, weigh_pixels<2>, weigh_pixels<3>, weigh_pixels<4>};
  kByChannels.at(raster.channels - 1)(raster, first_pixel, greys);
  if (raster.missing.empty()) return;
  for (std::size_t x = 0; x < greys.size(); ++x) {
    if (raster.missing[first_pixel + x]) greys[x] = std::numeric_limits<double>::quiet_NaN();
  }
}

Extent whole_range(const Raster& raster) { return extent_of({raster.least * 1.0, raster.least + 1.0 * raster.maxval}); }

Extent extent_in_row(const Raster& raster, std::size_t y) {
  Extent extent;
  for_greys_in_row(raster, y, [&](std::size_t, std::span<const double> greys) {
    Extent own = extent;
    for (const double grey : greys) own.include({grey, grey});
    extent = own;
  });
  return extent;
}

Extent extent_in(const Raster& raster) {
  std::vector<Extent> rows(raster.size.rows);
  for_each_row(raster.size, [&](std::size_t y) { rows[y] = extent_in_row(raster, y); });
  Extent all;
  for (const Extent row : rows) all.include(row);
  return all;
}

std::string text_of_grey(const Raster& raster, double grey) {
  return fmt::format("{:.{}g}", grey / kThousand, raster.doubles.empty() ? 7 : 13);
}

}  // namespace amasia
