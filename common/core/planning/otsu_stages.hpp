#pragma once

#include "amasia/histeq.hpp"
#include "amasia/otsu.hpp"
#include "core/devices/runtime.hpp"
#include "core/plans/turns.hpp"
#include "core/shared/otsu_split.h"

namespace amasia {

/// The counts of core/groups/otsu_search.h.
template <class T>
struct OtsuParts {
  static constexpr unsigned kLevels = 1U << 8 * sizeof(T);
  static constexpr unsigned kCount = sizeof(T) == 1 ? 1 : 32;
  static constexpr unsigned kGroup = sizeof(T) == 1 ? 32 : 256;
};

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
  const auto levels = [own = workspace.scratch_image<T>({frames, {1, 1}})](const Operands& images) {
    return images.has_output(1) ? images.output(1) : own.surface();
  };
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
