// What both variants share: the index's own steps.

#pragma once

#include "core/planning/measure_stages.hpp"
#include "openmp/runtime/backend.hpp"
#include "openmp/runtime/groups.hpp"

namespace amasia::openmp {

#include "core/groups/label_index.h"
#include "core/groups/object_sums.h"

inline LabelIndex index_in(const LabelIndexMemory& memory) {
  return {memory.tree, memory.bits.get(), memory.ranks.get(), memory.first_rows.get()};
}

inline ObjectTable table_in(const LabelIndexMemory& memory, const Operands& operands) {
  const TableView<Object> table = table_of<Object>(operands.output());
  return {index_in(memory), table.rows, table.capacity, static_cast<unsigned>(operands.first_frame())};
}

/// With `rank` and `make_rows`.
inline MeasureSteps index_steps(Team team, const LabelIndexMemory& memory) {
  const auto rank = [=](unsigned level) {
    const LabelIndex index = index_in(memory);
    team.share_frames(memory.tree.frames, [&](std::size_t frame, std::size_t /*thread*/) {
      rank_bits(&index, static_cast<unsigned>(frame), level, nullptr);
    });
  };
  const auto make_rows = [=](const Operands& operands) {
    const ObjectTable table = table_in(memory, operands);
    place_frames(&table.index, table_of<Object>(operands.output()).header, operands.first_frame() > 0, nullptr);
    const std::size_t first = std::min(table.index.first_rows[0], table.capacity);
    const auto clear = [&](Band rows) {
      std::fill(table.rows + first + rows.begin, table.rows + first + rows.end, no_pixels(0, 0));
    };
    team.share(std::min(table.index.first_rows[memory.tree.frames], table.capacity) - first, clear, 4096);
  };
  return {.rank = rank, .make_rows = make_rows};
}

}  // namespace amasia::openmp
