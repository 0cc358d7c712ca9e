#include "files/lost_range.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "files/greys.hpp"

namespace amasia {
namespace {

constexpr double kFewSteps = 64;

bool exceeds_8_bits(const Raster& raster) { return raster.is_float || raster.maxval > 255; }
bool exceeds_floats(const Raster& raster) { return !raster.doubles.empty(); }

Extent levels_of(const Raster& raster, Extent values) {
  return {whole_range(raster).level_of(values.low), whole_range(raster).level_of(values.high)};
}

/// Integers are never clamped, so one row that spans enough levels saves a pass over them all.
bool is_plainly_kept(std::span<const Raster> rasters) {
  if (std::ranges::any_of(rasters, &Raster::is_float)) return false;
  const Raster& first = rasters.front();
  const Extent levels = levels_of(first, extent_in_row(first, first.size.rows / 2));
  return levels.high - levels.low >= kFewSteps;
}

/// Small values of a signed 32-bit type all lie near the level 127.5, where floats are too coarse for them.
bool is_lost_in_floats(Extent levels) {
  const double step = std::numeric_limits<float>::epsilon() * std::max(std::abs(levels.low), std::abs(levels.high));
  return levels.high - levels.low < kFewSteps * step;
}

}  // namespace

void check_range(std::span<const Raster> rasters, const ReadRequest& request, SampleType type) {
  std::string* advice = request.options.advice;
  const bool is_rounded = type.kind != SampleType::Kind::floating || request.is_rounded_later || advice != nullptr;
  if (std::ranges::none_of(rasters, is_rounded ? exceeds_8_bits : exceeds_floats) || is_plainly_kept(rasters)) return;
  Extent values;
  Extent levels;
  for (const Raster& raster : rasters) {
    const Extent own = extent_in(raster);
    values.include(own);
    levels.include(levels_of(raster, own));
  }
  if (values.low >= values.high) return;
  const bool is_clamped = is_rounded && (levels.low < -0.5 || levels.high >= 255.5);
  const double steps_in_level = type == SampleType::u16 ? 257 : 1;
  const bool is_narrow =
      is_rounded ? steps_in_level * (levels.high - levels.low) < kFewSteps : is_lost_in_floats(levels);
  if (!is_clamped && !is_narrow) return;

  const std::string range =
      fmt::format("its values run from {} to {}, which are the grey levels {:.5g} to {:.5g}{} 0 to 255",
                  text_of_grey(rasters.front(), values.low), text_of_grey(rasters.front(), values.high), levels.low,
                  levels.high, is_clamped ? ", beyond" : " out of");
  if (advice != nullptr) {
    *advice = range;
    return;
  }
  const Remedies& remedies = request.remedies;
  const bool floats_serve = !is_clamped && !is_lost_in_floats(levels) && !remedies.fractions.empty();
  const bool words_serve = std::ranges::none_of(rasters, &Raster::is_float) &&
                           std::ranges::none_of(rasters, exceeds_floats) && !remedies.words.empty();
  const std::string or_floats = floats_serve ? ", or keep the fractions with " + remedies.fractions : "";
  throw InputError(fmt::format("{}. Choose black and white with {}{}{}", range, remedies.levels,
                               words_serve ? ", or keep the stored samples with " + remedies.words : "", or_floats));
}

}  // namespace amasia
