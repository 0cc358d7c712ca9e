#include "files/levels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <utility>

#include "core/format.hpp"
#include "core/parallel_rows.hpp"
#include "core/text.hpp"
#include "files/frames.hpp"

namespace amasia {
namespace {

// Grey values are in thousandths of a stored unit. Whole-number weights and a single division keep halves exact, so
// that they round up.
constexpr double kThousand = 1000;

/// In thousandths.
struct Extent {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  void include(Extent other) { *this = {std::min(low, other.low), std::max(high, other.high)}; }
  [[nodiscard]] double level_of(double grey) const { return 255 * (grey - low) / (high - low); }
};

Extent extent_of(LevelWindow window) { return {kThousand * window.low, kThousand * window.high}; }

template <std::size_t kChannels, class Sample>
void weigh(const Sample& sample, double offset, std::span<double> greys) {
  for (std::size_t x = 0; x < greys.size(); ++x) {
    const std::size_t i = x * kChannels;
    const auto grey = kChannels < 3 ? 1000 * sample(i) : 299 * sample(i) + 587 * sample(i + 1) + 114 * sample(i + 2);
    greys[x] = grey + offset;
  }
}

template <std::size_t kChannels>
void find_greys(const Raster& raster, std::size_t first_pixel, std::span<double> greys) {
  const std::size_t first = first_pixel * kChannels;
  const double offset = kThousand * raster.least;
  if (raster.is_float) {
    weigh<kChannels>([at = &raster.floats[first]](std::size_t i) { return double{at[i]}; }, offset, greys);
  } else if (raster.sample_bytes() == 2) {
    const std::uint8_t* at = &raster.bytes[2 * first];
    weigh<kChannels>([at](std::size_t i) { return at[2 * i] * 256 + at[2 * i + 1]; }, offset, greys);
  } else {
    weigh<kChannels>([at = &raster.bytes[first]](std::size_t i) { return int{at[i]}; }, offset, greys);
  }
}

/// Calls `take(x, greys)` for the pieces of a row.
template <class Take>
void for_greys_in_row(const Raster& raster, std::size_t y, const Take& take) {
  constexpr std::array kByChannels = {find_greys<1>, find_greys<2>, find_greys<3>, find_greys<4>};
  std::array<double, 512> piece;
  for (std::size_t x = 0; x < raster.size.cols; x += piece.size()) {
    const std::span<double> greys(piece.data(), std::min(piece.size(), raster.size.cols - x));
    kByChannels.at(raster.channels - 1)(raster, y * raster.size.cols + x, greys);
    take(x, greys);
  }
}

Extent extent_in(const Raster& raster) {
  std::vector<Extent> rows(raster.size.rows);
  for_each_row(raster.size, [&](std::size_t y) {
    for_greys_in_row(raster, y, [&](std::size_t, std::span<const double> greys) {
      Extent own = rows[y];
      for (const double grey : greys) own.include({grey, grey});
      rows[y] = own;
    });
  });
  Extent all;
  for (const Extent row : rows) all.include(row);
  return all;
}

std::optional<Extent> chosen_window(std::span<const Raster> rasters, const ReadOptions& options) {
  if (const auto* window = std::get_if<LevelWindow>(&options.levels)) return extent_of(*window);
  if (!std::holds_alternative<AutoLevels>(options.levels)) return std::nullopt;
  Extent all;
  for (const Raster& raster : rasters) all.include(extent_in(raster));
  if (all.low == all.high) {
    throw InputError(
        fmt::format("every pixel is {:.7g}, so automatic levels have an empty window", all.low / kThousand));
  }
  return all;
}

Extent whole_range(const Raster& raster) { return extent_of({raster.least * 1.0, raster.least + 1.0 * raster.maxval}); }

template <class T>
void map_greys(std::span<const double> greys, Extent window, bool clamps, T* levels) {
  for (std::size_t x = 0; x < greys.size(); ++x) {
    const double level = window.level_of(greys[x]);
    if constexpr (std::is_integral_v<T>) {
      levels[x] = nearest_level(level);
    } else {
      levels[x] = static_cast<T>(clamps ? std::clamp(level, 0.0, 255.0) : level);
    }
  }
}

bool holds_levels(const Raster& raster, const std::optional<Extent>& window) {
  return !window && !raster.is_float && raster.channels == 1 && raster.maxval == 255;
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
  const bool stays_whole = std::is_integral_v<T> && !window && !raster.is_float;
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

template <class T>
void map_frames(std::span<const Raster> rasters, const std::optional<Extent>& window, BatchView<T> frames) {
  for_each_frame(frames.size, [&](std::size_t i) {
    const Raster& raster = rasters[i];
    if (raster.orientation.is_upright()) {
      map_raster(raster, window, frames.frame(i));
    } else if (holds_levels(raster, window)) {
      raster.orientation.turn(ImageView<const std::uint8_t>{raster.bytes.data(), raster.size, raster.size.cols},
                              frames.frame(i));
    } else {
      Image<T> stored(raster.size);
      map_raster(raster, window, stored.view());
      raster.orientation.turn(std::as_const(stored).view(), frames.frame(i));
    }
  });
}

std::string describe_conversion(const Raster& raster, const std::optional<Extent>& window, bool to_integers) {
  std::vector<std::string> steps = raster.steps;
  if (!raster.orientation.is_upright()) steps.emplace_back("turned upright");
  if (raster.channels >= 3) steps.emplace_back(kColourStep);
  if (raster.channels % 2 == 0) steps.emplace_back("alpha ignored");
  if (window) {
    steps.push_back(
        fmt::format("levels scaled from {:.7g},{:.7g} to 0,255", window->low / kThousand, window->high / kThousand));
  } else if (raster.least != 0) {
    steps.push_back(fmt::format("levels scaled from {},{} to 0,255", raster.least, -raster.least - 1));
  } else if (!raster.is_float && raster.maxval != 255) {
    steps.push_back(fmt::format("levels scaled from maxval {} to 255", raster.maxval));
  }
  if (raster.is_float && to_integers) steps.emplace_back("floats rounded to 8 bits");
  return join(steps, ", ");
}

std::string advise(std::span<const Raster> rasters) {
  constexpr double kFewLevels = 64;
  if (std::ranges::none_of(rasters, [](const Raster& raster) { return raster.is_float || raster.maxval > 255; }))
    return "";
  Extent values;
  Extent levels;
  for (const Raster& raster : rasters) {
    const Extent own = extent_in(raster);
    values.include(own);
    levels.include({whole_range(raster).level_of(own.low), whole_range(raster).level_of(own.high)});
  }
  const bool is_beyond = levels.low < -0.5 || levels.high >= 255.5;
  if (!is_beyond && levels.high - levels.low >= kFewLevels) return "";
  return fmt::format("its values run from {:.7g} to {:.7g}, which are the grey levels {:.5g} to {:.5g}",
                     values.low / kThousand, values.high / kThousand, levels.low, levels.high) +
         (is_beyond ? ", beyond 0 to 255" : " out of 0 to 255");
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
void convert_to_levels(std::span<const Raster> rasters, const ReadOptions& options, BatchView<T> frames) {
  const std::optional<Extent> window = chosen_window(rasters, options);
  map_frames(rasters, window, frames);
  for (const Raster& raster : rasters) {
    if (options.conversion == nullptr || !options.conversion->empty()) break;
    *options.conversion = describe_conversion(raster, window, std::is_integral_v<T>);
  }
  if (options.advice != nullptr && !window) *options.advice = advise(rasters);
}

template void convert_to_levels(std::span<const Raster>, const ReadOptions&, BatchView<std::uint8_t>);
template void convert_to_levels(std::span<const Raster>, const ReadOptions&, BatchView<float>);

}  // namespace amasia
