#pragma once

#include "amasia/histeq.hpp"
#include "amasia/otsu.hpp"
#include "core/devices/runtime.hpp"
#include "core/plans/turns.hpp"
#include "core/shared/listed_levels.h"
#include "core/shared/otsu_split.h"

namespace amasia {

/// The counts of core/groups/otsu_search.h.
template <class T>
struct OtsuParts {
  static constexpr unsigned kLevels = 1U << 8 * sizeof(T);
  static constexpr unsigned kCount = sizeof(T) == 1 ? 1 : 32;
  static constexpr unsigned kGroup = sizeof(T) == 1 ? 32 : 256;
};

/// For the surface of the frames' levels: the caller's, or else the plan's own.
template <class T>
auto levels_for(std::size_t frames, Workspace& workspace) {
  return [own = workspace.scratch_image<T>({frames, {1, 1}})](const Operands& images) {
    return images.has_output(1) ? images.output(1) : own.surface();
  };
}

inline std::size_t listed_levels_bytes(Size frame) { return LISTED_LEVELS_WORDS(frame.pixels()) * sizeof(unsigned); }

/// Whether a GPU, whose groups have `most_bytes`, should use core/groups/otsu_list.h.
inline bool is_small_for_otsu(BatchSize size, std::size_t most_bytes) {
  return size.frame.pixels() <= std::min<std::size_t>(2048 + 64 * size.frames, 16384) &&
         listed_levels_bytes(size.frame) + 4096 <= most_bytes;
}
/// The group for that.
inline unsigned listing_threads(Size frame) { return frame.pixels() <= 2048 ? 64 : 256; }

/// For small 16-bit frames: `find_levels(input, levels)`, and then the mask.
template <class FindLevels, class WriteMask>
Pipeline listed_otsu_stages(BatchSize size, Workspace& workspace, const FindLevels& find_levels,
                            const WriteMask& write_mask) {
  const auto levels = levels_for<std::uint16_t>(size.frames, workspace);
  return {{"levels", [=](const Operands& images) { find_levels(images.input(), levels(images)); }},
          {"mask", [=](const Operands& images) { write_mask(images.input(), levels(images), images.output()); }, true}};
}

/// Otsu's threshold is a variant's own histogram, and then `find_levels(counts, splits, levels)` and
/// `write_mask(input, levels, mask)`. All but the splits are surfaces. The counts of 16 bits can be larger than their
/// frames, so a batch runs in turns.
template <class T, class FindLevels, class WriteMask>
Pipeline otsu_stages(Runtime& runtime, Variant variant, BatchOf<T> size, Workspace& workspace,
                     const FindLevels& find_levels, const WriteMask& write_mask) {
  using Parts = OtsuParts<T>;
  const std::size_t frames = frames_in_turn(
      runtime.info(), size.frames, 4 * Parts::kLevels + (runtime.info().is_gpu ? 0 : size.frame.pixels() * sizeof(T)));
  const ImagePiece counts = workspace.scratch_image<std::uint32_t>({frames, {1, Parts::kLevels}});
  const auto splits = workspace.scratch<Split>(2 * frames * Parts::kCount);
  const auto levels = levels_for<T>(frames, workspace);
  Pipeline pipeline = find_implementation(runtime.implementations(), FormKey::of<Histogram, T>(), name_of(variant))
                          .build(runtime, Histogram{}, {frames, size.frame}, workspace);
  const auto count = [counts, stages = pipeline.stages](const Operands& images) {
    for (const Stage& stage : stages) stage.run({images.input(), counts.surface()});
  };
  const Stages stages = {
      {"histogram", count},
      {"levels", [=](const Operands& images) { find_levels(counts.surface(), splits, levels(images)); }},
      {"mask", [=](const Operands& images) { write_mask(images.input(), levels(images), images.output()); }, true}};
  pipeline.stages = in_turns(stages, frames, 0, size.frames);
  return pipeline;
}

}  // namespace amasia
