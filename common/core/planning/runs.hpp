#pragma once

#include <cstdint>

#include "core/devices/surfaces.hpp"
#include "core/planning/strips.hpp"

namespace amasia {

/// A frame for work that takes each pixel alone: runs of consecutive pixels, which are its rows, or all of it if there
/// are no gaps between them. Runs are cut into chunks that start on aligned addresses, so the first and the last chunk
/// of a run may be partial. It matches Runs in opencl/runtime/chunks.cl.
struct Runs {
  std::uint32_t length;
  Divisor chunks_in_run;
  std::uint32_t chunks;  ///< in a frame
};

/// `is_aligned` says that every row of the image which the chunks follow starts on a chunk's boundary.
inline Runs cut_into_chunks(const Surface& first, const Surface& second, std::size_t chunk_pixels, bool is_aligned) {
  const bool is_one_run = first.pitch == first.row_bytes() && second.pitch == second.row_bytes();
  const std::size_t length = is_one_run ? first.size.pixels() : first.size.cols;
  const std::size_t in_run = ceil_div(length + (is_aligned ? 0 : chunk_pixels - 1), chunk_pixels);
  return {static_cast<std::uint32_t>(length), Divisor(checked_count(in_run)),
          checked_count(in_run * (is_one_run ? 1 : first.size.rows))};
}

}  // namespace amasia
