#pragma once

#include <vector>

#include "amasia/morphology.hpp"
#include "core/planning/strips.hpp"
#include "core/plans/pipeline.hpp"
#include "core/shared/morphology_pass.h"

namespace amasia {

inline std::vector<MorphologyPass> passes_of(const Morphology& morphology) {
  const auto is = [&](auto... operations) { return ((morphology.operation == operations) || ...); };
  const MorphologyPass first{morphology.aperture / 2,
                             is(Morphology::dilate, Morphology::close, Morphology::blackhat) ? ~0U : 0, 0};
  if (is(Morphology::erode, Morphology::dilate)) return {first};
  return {first, {first.reach, ~first.flip, is(Morphology::tophat, Morphology::blackhat) ? 1 : 0}};
}

/// A stage for each pass, which calls `run(pass, from, original, to)` with three surfaces.
template <class T, class Run>
Pipeline in_passes(const Morphology& morphology, BatchOf<T> size, Workspace& workspace, const Run& run) {
  const std::vector<MorphologyPass> passes = passes_of(morphology);
  std::optional<ImagePiece> between;
  if (passes.size() > 1) between = workspace.scratch_image<T>(size);
  Pipeline pipeline;
  for (const MorphologyPass pass : passes) {
    const auto stage = [=, is_first = pipeline.stages.empty()](const Operands& images) {
      run(pass, is_first ? images.input() : between->surface(), images.input(),
          is_first && between ? between->surface() : images.output());
    };
    pipeline.stages.push_back({pass.flip != 0 ? "dilate" : "erode", stage});
  }
  return pipeline;
}

/// How a GPU's groups share the cells of core/groups/morphology_cells.h.
struct MorphologyCells {
  static constexpr int kSide = 8;

  Strips cells;
  int reach;

  MorphologyCells(const Morphology& morphology, BatchSize size)
      : cells(cut_into_strips(size, kSide, kSide)), reach(morphology.aperture / 2) {}

  /// How many neighbouring squares share a core.
  [[nodiscard]] int sharing() const {
    if (reach >= 4) return 8;
    return reach >= 2 ? 4 : 2;
  }
  /// From here on, a pass before the main one pays for itself.
  [[nodiscard]] bool has_coarse_rows() const { return reach >= 24; }
  /// One row for each row of cells, which are all whole.
  static BatchSize coarse_size(BatchSize size) {
    return {size.frames, {ceil_div(size.frame.rows, kSide), round_up(size.frame.cols, kSide)}};
  }

  /// The threads at the two ends of a group only serve their neighbours.
  [[nodiscard]] std::size_t helpers() const { return 2 * static_cast<std::size_t>(ceil_div(reach, kSide)); }
  [[nodiscard]] std::size_t groups(std::size_t group) const {
    return ceil_div<std::size_t>(cells.count, group - helpers());
  }
  /// On the chip, for each thread.
  static constexpr std::size_t room_bytes(std::size_t sample_bytes) {
    return (kSide + 1) * (sample_bytes == 4 ? 32 : 16);
  }
};

}  // namespace amasia
