#include "amasia/label.hpp"
#include "core/kernels/run_planes.hpp"
#include "opencl/runtime/backend.hpp"

namespace amasia::opencl {
namespace {

constexpr int kTileWords = 8;  // across

Pipeline plan_label(Runtime& runtime, const Label& label, BatchSize size) {
  const auto programs = runtime.compile_by_alignment(
      {{"runtime/forest.cl", "label/sums.cl", "label/runs.cl", "label/forest.cl", "label/labels.cl"},
       {{"TILE_WORDS", kTileWords}, {"AT_CORNERS", int{label.connectivity == 8}}}});
  const Program& program = programs.aligned;
  const RunPlanes planes(runtime, size, program.group());
  const int tile_height = static_cast<int>(program.group()) / kTileWords;
  const Strips tiles = cut_into_strips(size, kTileWords * LabelWords::kPixels, tile_height);
  const Range per_border_word =
      program.items(checked_count(tiles.count * static_cast<std::size_t>(kTileWords + tile_height - 1)));
  const Range per_word = program.groups(planes.segments);

  const auto in_tiles = [=, join = kernels_of(programs, "join_in_tiles")](const Operands& images) {
    join.suiting(images.input)(program.groups(tiles.count), images.input, tiles, label.threshold, planes.words,
                               planes.pixels, planes.roots, planes.parents);
  };
  const auto across_tiles = [=, join = program.kernel("join_tiles")](const Operands&) {
    join(per_border_word, tiles, static_cast<cl_int>(size.frame.rows), planes.words, planes.pixels, planes.parents);
  };
  const auto numbering = [=, count = program.kernel("count_roots"),
                          sum = program.kernel("sum_segments")](const Operands&) {
    count(per_word, planes.words, planes.roots, planes.parents, planes.totals);
    sum(program.groups(size.frames), planes.totals, planes.words.segments.value);
  };
  const auto labels = [=, write = kernels_of(programs, "write_labels")](const Operands& images) {
    write.suiting(images.output)(per_word, planes.words, planes.pixels, planes.roots, planes.parents, planes.totals,
                                 images.output);
  };
  return {{"inside tiles", in_tiles}, {"across tiles", across_tiles}, {"numbering", numbering}, {"labels", labels}};
}

}  // namespace

Implementations tuned_label() { return implement(plan_label); }

}  // namespace amasia::opencl
