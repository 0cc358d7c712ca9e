#pragma once

#include <algorithm>

#include "amasia/measure.hpp"
#include "core/devices/runtime.hpp"
#include "core/devices/tables.hpp"
#include "core/planning/strips.hpp"
#include "core/shared/label_tree.h"

namespace amasia {

/// Whether Measure's form for T has them.
template <class T>
inline constexpr bool kHasIntensities = !std::is_same_v<T, Measure::Input>;

/// The scratch of core/groups/label_index.h.
struct LabelIndexMemory {
  LabelTree tree;
  Piece<unsigned> bits;
  Piece<unsigned> ranks;
  Piece<unsigned long> first_rows;

  LabelIndexMemory(Workspace& workspace, BatchSize size)
      : tree(tree_for(size)),
        bits(workspace.scratch<unsigned>(words_at(tree, tree.depth, 0))),
        ranks(workspace.scratch<unsigned>(words_at(tree, tree.depth, 0))),
        first_rows(workspace.scratch<unsigned long>(size.frames + 1)) {}

  /// Whether a frame's running sums can be long enough for a large group.
  [[nodiscard]] bool has_long_sums() const { return tree.top_words > 4096; }

 private:
  /// No level has more words than the frame has pixels. Negative labels are above the highest.
  static LabelTree tree_for(BatchSize size) {
    const auto pixels = static_cast<unsigned>(size.frame.pixels());
    const unsigned highest = std::clamp(pixels, 1U << 24, (1U << 31) - 1);
    unsigned depth = 1;
    while (highest >> 5 * depth >= pixels) ++depth;
    return {static_cast<unsigned>(size.frames), highest, depth, (highest >> 5 * depth) + 1,
            std::min(pixels, highest / 32 + 1)};
  }
};

/// What a variant does, in this order. The first two take a level of the tree.
struct MeasureSteps {
  std::function<void(const Surface& labels, unsigned level)> mark{};
  std::function<void(unsigned level)> rank{};
  std::function<void(const Operands&)> make_rows{};  ///< it places the frames, and clears their rows
  std::function<void(const Operands&)> sum{};
};

inline Pipeline measure_stages(Runtime& runtime, const LabelIndexMemory& memory, const MeasureSteps& steps) {
  const auto index = [=, &runtime](const Operands& operands) {
    runtime.queue().fill(memory.bits.get(), 0, words_at(memory.tree, 1, 0) * sizeof(unsigned));
    for (unsigned level = 0; level < memory.tree.depth; ++level) {
      steps.mark(operands.input(), level);
      steps.rank(level);
    }
    steps.make_rows(operands);
  };
  return {{"index", index, true}, {"sums", steps.sum, true}};
}

/// For core/groups/object_strips.h.
inline Strips label_strips(BatchSize size, std::size_t compute_units) {
  constexpr int kCols = 4;
  return cut_into_strips(size, kCols,
                         std::clamp(round_up(rows_for_one_wave(size, kCols, 2048 * compute_units), 4), 4, 16));
}

}  // namespace amasia
