#pragma once

#include <cstdint>

#include "core/devices/surfaces.hpp"
#include "core/planning/strips.hpp"
#include "core/shared/runs.h"

namespace amasia {

/// `is_aligned` says that every row of the image which the chunks follow starts on a chunk's boundary.
inline Runs cut_into_chunks(const Surface& first, const Surface& second, std::size_t chunk_pixels, bool is_aligned) {
  const bool is_one_run = first.pitch == first.row_bytes() && second.pitch == second.row_bytes();
  const std::size_t length = is_one_run ? first.size.pixels() : first.size.cols;
  const std::size_t in_run = ceil_div(length + (is_aligned ? 0 : chunk_pixels - 1), chunk_pixels);
  return {static_cast<std::uint32_t>(length), divisor_of(checked_count(in_run)),
          checked_count(in_run * (is_one_run ? 1 : first.size.rows))};
}

}  // namespace amasia
