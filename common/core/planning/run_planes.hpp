#pragma once

#include <algorithm>

#include "core/devices/runtime.hpp"
#include "core/planning/strips.hpp"

namespace amasia {

/// How tuned labelling on a GPU cuts a frame into words of 32 pixels. It matches Words in opencl/label/runs.cl.
struct LabelWords {
  static constexpr unsigned kPixels = 32;
  static constexpr unsigned kMostRuns = kPixels / 2;

  Divisor across;
  std::uint32_t in_frame;
  std::uint32_t runs;  ///< the most that one word of these frames can hold
  Divisor segments;    ///< in a frame. A segment is the consecutive words that one block numbers

  LabelWords(Size frame, std::size_t words_in_segment)
      : across(static_cast<std::uint32_t>(ceil_div(frame.cols, kPixels))),
        in_frame(static_cast<std::uint32_t>(frame.rows) * across.value),
        runs(static_cast<std::uint32_t>(std::min<std::size_t>(ceil_div(frame.cols, 2), kMostRuns))),
        segments(static_cast<std::uint32_t>(ceil_div<std::size_t>(in_frame, words_in_segment))) {}
};

/// Its scratch memory: 2.25 bytes a pixel, where the width is a multiple of 32.
struct RunPlanes {
  LabelWords words;
  std::uint32_t segments;  ///< in the batch
  Memory pixels;
  Memory roots;
  Memory parents;
  Memory totals;

  RunPlanes(Runtime& runtime, BatchSize size, std::size_t words_in_segment)
      : words(size.frame, words_in_segment), segments(checked_count(size.frames * words.segments.value)) {
    const std::size_t plane_bytes = size.frames * words.in_frame * sizeof(std::uint32_t);
    pixels = runtime.allocate(plane_bytes);
    roots = runtime.allocate(plane_bytes);
    parents = runtime.allocate(plane_bytes * words.runs);
    totals = runtime.allocate(segments * sizeof(std::uint32_t));
  }
};

}  // namespace amasia
