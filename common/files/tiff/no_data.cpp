#include "files/tiff/no_data.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <limits>

#include "amasia/error.hpp"
#include "core/text/text.hpp"

namespace amasia {
namespace {

/// The tag is decimal text, which may have more digits than a float or fewer.
double tolerance_for(const TiffPage& page, double value) {
  constexpr double kHalfRounding = 1.0 / 2048;
  if (!page.is_float || !std::isfinite(value)) return 0;
  return std::abs(value) * (page.bits == 16 ? kHalfRounding : 4.0 * std::numeric_limits<float>::epsilon());
}

}  // namespace

std::optional<double> no_data_value(const TiffHandle& tiff) {
  std::string_view text = tiff.text(TIFFTAG_GDAL_NODATA);
  text.remove_prefix(std::min(text.find_first_not_of(" +"), text.size()));
  text = text.substr(0, text.find_last_not_of(" \r\n") + 1);
  if (text.empty()) return std::nullopt;
  double value = 0;
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (fault != std::errc() || end != text.data() + text.size())
    throw InputError(fmt::format("its no-data value '{}' is not a number", printable(text.substr(0, 40))));
  return value;
}

void mark_no_data(const TiffPage& page, Raster& raster) {
  if (!page.no_data) return;
  const double value = *page.no_data;
  const double tolerance = tolerance_for(page, value);
  const auto lacks_data = [&](std::size_t index) {
    const double sample = raster.sample(index) + raster.least;
    return sample == value || std::abs(sample - value) <= tolerance || std::isnan(sample);
  };
  for (std::size_t pixel = 0; pixel < raster.size.pixels(); ++pixel) {
    std::size_t channel = 0;
    while (channel < raster.channels && lacks_data(pixel * raster.channels + channel)) ++channel;
    if (channel == raster.channels) raster.mark_missing(pixel);
  }
}

}  // namespace amasia
