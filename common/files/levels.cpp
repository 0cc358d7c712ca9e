#include "files/levels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "core/host/parallel_rows.hpp"
#include "core/text/text.hpp"
#include "files/greys.hpp"
#include "files/lost_range.hpp"

namespace amasia {
namespace {

std::optional<Extent> chosen_window(std::span<const Raster> rasters, const ReadOptions& options) {
  if (const auto* window = std::get_if<LevelWindow>(&options.levels)) return extent_of(*window);
  if (!std::holds_alternative<AutoLevels>(options.levels)) return std::nullopt;
  Extent all;
  for (const Raster& raster : rasters) all.include(extent_in(raster));
  if (all.low > all.high) throw InputError("no pixel has data, so automatic levels have an empty window");
  if (all.low == all.high) {
    throw InputError(fmt::format("every pixel is {}, so automatic levels have an empty window",
                                 text_of_grey(rasters.front(), all.low)));
  }
  return all;
}

template <class T>
void map_greys(std::span<const double> greys, Extent window, bool clamps, T* levels) {
  for (std::size_t x = 0; x < greys.size(); ++x) {
    const double level = std::isnan(greys[x]) ? 0 : window.level_of(greys[x]);
    if constexpr (std::is_same_v<T, std::uint8_t>) {
      levels[x] = nearest_level(level);
    } else {
      static_assert(std::is_same_v<T, float>);
      levels[x] = static_cast<T>(clamps ? std::clamp(level, 0.0, 255.0) : level);
    }
  }
}

/// Whether its levels follow from integers alone.
bool is_plain(const Raster& raster, const std::optional<Extent>& window) {
  return !window && !raster.is_float && raster.missing.empty();
}

bool holds_levels(const Raster& raster, const std::optional<Extent>& window) {
  return is_plain(raster, window) && raster.channels == 1 && raster.maxval == 255;
}

// The commonest other kinds of file need no floating point to become bytes.
template <class T>
void map_words(const std::uint8_t* samples, std::size_t count, T* levels) {
  for (std::size_t x = 0; x < count; ++x) {
    const unsigned level = (samples[2 * x] * 256U + samples[2 * x + 1] + 128) / 257;
    levels[x] = static_cast<T>(level);
  }
}

template <std::size_t kChannels, class T>
void map_bytes(const std::uint8_t* samples, std::size_t count, T* levels) {
  for (std::size_t x = 0; x < count; ++x, samples += kChannels) {
    levels[x] = static_cast<T>(
        kChannels < 3 ? samples[0] : (299U * samples[0] + 587U * samples[1] + 114U * samples[2] + 500) / 1000);
  }
}

template <class T>
void map_raster(const Raster& raster, const std::optional<Extent>& window, ImageView<T> levels) {
  constexpr std::array kByChannels = {map_bytes<1, T>, map_bytes<2, T>, map_bytes<3, T>, map_bytes<4, T>};
  const std::size_t cols = raster.size.cols;
  if (holds_levels(raster, window)) {
    for (std::size_t y = 0; y < raster.size.rows; ++y) std::copy_n(&raster.bytes[y * cols], cols, levels.row(y));
    return;
  }
  const bool stays_whole = std::is_integral_v<T> && is_plain(raster, window);
  for_each_row(raster.size, [&](std::size_t y) {
    if (stays_whole && raster.maxval == 255) {
      kByChannels.at(raster.channels - 1)(&raster.bytes[y * cols * raster.channels], cols, levels.row(y));
    } else if (stays_whole && raster.maxval == 65535 && raster.channels == 1) {
      map_words(&raster.bytes[2 * y * cols], cols, levels.row(y));
    } else {
      for_greys_in_row(raster, y, [&](std::size_t x, std::span<const double> greys) {
        map_greys(greys, window.value_or(whole_range(raster)), window.has_value(), &levels(y, x));
      });
    }
  });
}

/// Whether 16-bit samples are those that it stores, apart from a signed type's shift.
bool keeps_words(const Raster& raster, const std::optional<Extent>& window) {
  return !window && !raster.is_float && raster.doubles.empty() && raster.maxval > 255;
}

void map_raster(const Raster& raster, const std::optional<Extent>& window, ImageView<std::uint16_t> words) {
  const Extent range = window.value_or(whole_range(raster));
  const double white = keeps_words(raster, window) ? raster.maxval : 65535;
  const bool is_copy = keeps_words(raster, window) && raster.channels == 1 && raster.missing.empty();
  for_each_row(raster.size, [&](std::size_t y) {
    if (is_copy) {
      for (std::size_t x = 0; x < raster.size.cols; ++x)
        words(y, x) = static_cast<std::uint16_t>(raster.integer(y * raster.size.cols + x));
      return;
    }
    for_greys_in_row(raster, y, [&](std::size_t x, std::span<const double> greys) {
      for (const double grey : greys) {
        const double level = std::isnan(grey) ? 0 : white * (grey - range.low) / (range.high - range.low);
        words(y, x++) = static_cast<std::uint16_t>(std::clamp(level + 0.5, 0.0, 65535.0));
      }
    });
  });
}

void map_raster(const Raster& raster, const std::optional<Extent>& /*window*/, ImageView<std::uint32_t> labels) {
  for_each_row(raster.size, [&](std::size_t y) {
    for_greys_in_row(raster, y, [&](std::size_t x, std::span<const double> greys) {
      for (const double grey : greys)
        labels(y, x++) = std::isnan(grey) ? 0 : static_cast<std::uint32_t>(grey / kThousand);
    });
  });
}

template <class T>
void map_frames(std::span<const Raster> rasters, const std::optional<Extent>& window, BatchView<T> frames) {
  for_each_frame(frames.size, [&](std::size_t i) {
    const Raster& raster = rasters[i];
    if (raster.orientation.is_upright()) {
      map_raster(raster, window, frames.frame(i));
    } else if (!std::is_same_v<T, std::uint16_t> && holds_levels(raster, window) && raster.least == 0) {
      raster.orientation.turn(ImageView<const std::uint8_t>{raster.bytes.data(), raster.size, raster.size.cols},
                              frames.frame(i));
    } else {
      Image<T> stored(raster.size);
      map_raster(raster, window, stored.view());
      raster.orientation.turn(std::as_const(stored).view(), frames.frame(i));
    }
  });
}

template <class T>
std::string describe_conversion(const Raster& raster, const std::optional<Extent>& window) {
  std::vector<std::string> steps = raster.steps;
  if (!raster.orientation.is_upright()) steps.emplace_back("turned upright");
  if (raster.channels >= 3) steps.emplace_back(kColourStep);
  if (raster.channels % 2 == 0) steps.emplace_back("alpha ignored");
  if (!raster.missing.empty()) steps.emplace_back("pixels with no data made black");
  if (std::is_same_v<T, std::uint32_t>) return join(steps, ", ");
  constexpr unsigned kWhite = std::is_same_v<T, std::uint16_t> ? 65535 : 255;
  if (kWhite == 65535 && keeps_words(raster, window)) {
    if (raster.least != 0) steps.push_back(fmt::format("samples shifted by {}", -raster.least));
  } else if (window) {
    steps.push_back(fmt::format("levels scaled from {},{} to 0,{}", text_of_grey(raster, window->low),
                                text_of_grey(raster, window->high), kWhite));
  } else if (raster.least != 0) {
    steps.push_back(fmt::format("levels scaled from {},{} to 0,{}", raster.least, -(raster.least + 1), kWhite));
  } else if (!raster.is_float && raster.maxval != kWhite) {
    steps.push_back(fmt::format("levels scaled from maxval {} to {}", raster.maxval, kWhite));
  }
  if (raster.is_float && std::is_integral_v<T>)
    steps.push_back(fmt::format("floats rounded to {} bits", 8 * sizeof(T)));
  return join(steps, ", ");
}

void check_are_labels(std::span<const Raster> rasters) {
  for (const Raster& raster : rasters) {
    if (raster.is_float || raster.channels >= 3 || (raster.least < 0 && extent_in(raster).low < 0))
      throw InputError("labels are integers from 0 up, and it has colours, floats or negative values");
  }
}

}  // namespace

void check_window(LevelWindow window) {
  const double largest = std::numeric_limits<float>::max();
  const Extent extent = extent_of(window);
  if (std::abs(window.low) <= largest && std::abs(window.high) <= largest && extent.low < extent.high) return;
  throw InputError(fmt::format("the window of levels {},{} is empty or endless: the first must be below the second",
                               window.low, window.high));
}

template <class T>
void convert_to_levels(std::span<const Raster> rasters, const ReadRequest& request, BatchView<T> frames) {
  const std::optional<Extent> window = chosen_window(rasters, request.options);
  if constexpr (std::is_same_v<T, std::uint32_t>) {
    if (window) throw InputError("labels are read as they are stored, so they take no levels");
    check_are_labels(rasters);
  } else if (!window) {
    const auto is_kept = [&](const Raster& raster) { return keeps_words(raster, window); };
    if (!std::is_same_v<T, std::uint16_t> || !std::ranges::all_of(rasters, is_kept))
      check_range(rasters, request, SampleType::of<T>());
  }
  map_frames(rasters, window, frames);
  std::string* conversion = request.options.conversion;
  for (const Raster& raster : rasters) {
    if (conversion == nullptr || !conversion->empty()) break;
    *conversion = describe_conversion<T>(raster, window);
  }
}

template void convert_to_levels(std::span<const Raster>, const ReadRequest&, BatchView<std::uint8_t>);
template void convert_to_levels(std::span<const Raster>, const ReadRequest&, BatchView<std::uint32_t>);
template void convert_to_levels(std::span<const Raster>, const ReadRequest&, BatchView<std::uint16_t>);
template void convert_to_levels(std::span<const Raster>, const ReadRequest&, BatchView<float>);

}  // namespace amasia
