#pragma once

#include <algorithm>

#include "core/planning/strips.hpp"
#include "core/plans/workspace.hpp"
#include "core/shared/label_words.h"

namespace amasia {

inline constexpr unsigned kLabelWordPixels = 32;
inline constexpr unsigned kMostRunsInWord = kLabelWordPixels / 2;

inline LabelWords cut_into_words(Size frame, std::size_t words_in_segment) {
  const std::size_t across = ceil_div(frame.cols, kLabelWordPixels);
  const auto narrow = [](std::size_t count) { return static_cast<unsigned>(count); };
  return {divisor_of(narrow(across)), narrow(frame.rows * across),
          narrow(std::min<std::size_t>(ceil_div(frame.cols, 2), kMostRunsInWord)),
          divisor_of(narrow(ceil_div(frame.rows * across, words_in_segment)))};
}

/// Whether one group has a thread for each word of a frame.
inline bool is_small_for_label(BatchSize size, std::size_t threads) {
  return cut_into_strips(size.frame, kLabelWordPixels, 1).count <= threads;
}

/// The scratch memory of tuned labelling on a GPU: 2.25 bytes a pixel, where the width is a multiple of 32.
struct RunPlanes {
  LabelWords words;
  std::uint32_t segments;  ///< in the batch
  Piece<std::uint32_t> pixels;
  Piece<std::uint32_t> roots;
  Piece<std::uint32_t> parents;
  Piece<std::uint32_t> totals;

  RunPlanes(Workspace& workspace, BatchSize size, std::size_t words_in_segment)
      : words(cut_into_words(size.frame, words_in_segment)),
        segments(checked_count(size.frames * words.segments.value)),
        pixels(workspace.scratch<std::uint32_t>(size.frames * words.in_frame)),
        roots(workspace.scratch<std::uint32_t>(size.frames * words.in_frame)),
        parents(workspace.scratch<std::uint32_t>(size.frames * words.in_frame * words.runs)),
        totals(workspace.scratch<std::uint32_t>(segments)) {}
};

}  // namespace amasia
