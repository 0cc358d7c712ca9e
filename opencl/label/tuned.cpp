#include "amasia/label.hpp"
#include "core/kernels/label_math.hpp"
#include "core/planning/run_planes.hpp"
#include "opencl/runtime/samples.hpp"
#include "opencl/runtime/shaped_kernel.hpp"

namespace amasia::opencl {

ShapeSpaces label_shapes() {
  // A group owns a tile, which is `tile_words` of 32 pixels wide.
  const std::vector<ShapeParameter> parameters = {gpu_group(), {"tile_words", {2, 4, 8, 16, 32}}};
  const ShapeSpace::Constraint has_rows{"group must be at least twice tile_words", [](const WorkShape& shape) {
                                          return shape.values.at("group") >= 2 * shape.values.at("tile_words");
                                        }};
  return {{"label", {"group=256 tile_words=8", "group=256 tile_words=8"}, parameters, parameters, {has_rows}},
          {"label small", {"group=128 tile_words=2", "group=256 tile_words=8"}, parameters, parameters, {has_rows}}};
}

namespace {

/// Nothing if a frame has more words than a GPU's group has work-items.
std::optional<Pipeline> whole_frames(ShapedKernel& shape, Source source, BatchSize size, float threshold) {
  if (shape.is_for_cpu() || !is_small_for_label(size, static_cast<std::size_t>(shape["group"]))) return std::nullopt;
  source.files.emplace_back("label/small.cl");
  const auto programs = shape.compile_by_alignment(source);
  const auto group = static_cast<cl_uint>(programs.aligned.group());
  if (!is_small_for_label(size, group)) return std::nullopt;
  const Strips words = cut_into_strips(size, kLabelWordPixels, 1);
  const cl_uint words_in_group = group / words.in_frame.value * words.in_frame.value;
  return Pipeline{{"labels", [=, kernels = kernels_of(programs, "label_frames")](const Operands& images) {
                     kernels.suiting(images.input(), images.output())(
                         programs.aligned.groups(ceil_div(words.count, words_in_group)), images.input(),
                         images.output(), images.output_if_any(1), words, words_in_group, threshold);
                   }}};
}

template <class T>
Pipeline plan_label(Runtime& runtime, const Label& label, BatchOf<T> size, Workspace& workspace) {
  const float threshold = threshold_as<T>(label.threshold);
  // The slowest tile sets a small image's time, and narrow tiles have shorter chains.
  const bool is_small = size.frames == 1 && size.frame.pixels() <= std::size_t{32768} * runtime.traits().compute_units;
  ShapedKernel shape(runtime, {is_small ? "label small" : "label", "", size});
  const int tile_words = shape["tile_words"];
  Source source{{"runtime/forest.cl", "label/sums.cl", "label/runs.cl", "label/words.cl"},
                {{"TILE_WORDS", tile_words}, {"AT_CORNERS", int{label.connectivity == 8}}}};
  if (auto small = whole_frames(shape, with_type<T>(source), size, threshold))
    return shape.described(*std::move(small));
  source.files.insert(source.files.end(), {"label/forest.cl", "label/labels.cl"});
  const auto programs = shape.compile_by_alignment(with_type<T>(source));
  const Program& program = programs.aligned;
  const RunPlanes planes(workspace, size, program.group());
  const int tile_height = static_cast<int>(program.group()) / tile_words;
  if (tile_height == 0) throw DeviceError("the OpenCL device's work-groups are too small for labelling's tile_words");
  const Strips tiles = cut_into_strips(size, tile_words * int{kLabelWordPixels}, tile_height);
  const Range per_border_word =
      program.items(checked_count(tiles.count * static_cast<std::size_t>(tile_words + tile_height - 1)));
  const Range per_word = program.groups(planes.segments);

  const auto in_tiles = [=, join = kernels_of(programs, "join_in_tiles")](const Operands& images) {
    join.suiting(images.input())(program.groups(tiles.count), images.input(), tiles, threshold, planes.words,
                                 planes.pixels, planes.roots, planes.parents);
  };
  const auto across_tiles = [=, join = program.kernel("join_tiles")](const Operands&) {
    join(per_border_word, tiles, static_cast<cl_int>(size.frame.rows), planes.words, planes.pixels, planes.parents);
  };
  const auto numbering = [=, count = program.kernel("count_roots"),
                          sum = program.kernel("sum_segments")](const Operands& images) {
    count(per_word, planes.words, planes.roots, planes.parents, planes.totals);
    sum(program.groups(size.frames), planes.totals, planes.words.segments.value, images.output_if_any(1));
  };
  const auto labels = [=, write = kernels_of(programs, "write_labels")](const Operands& images) {
    write.suiting(images.output())(per_word, planes.words, planes.pixels, planes.roots, planes.parents, planes.totals,
                                   images.output());
  };
  return shape.described(
      {{"inside tiles", in_tiles}, {"across tiles", across_tiles}, {"numbering", numbering}, {"labels", labels}});
}

}  // namespace

Implementations tuned_label() { return implement(AMASIA_FOR_ALL_LEVELS(plan_label)); }

}  // namespace amasia::opencl
