#include <algorithm>

#include "opencl/histeq/stages.hpp"
#include "opencl/histeq/words.hpp"
#include "opencl/runtime/chunks.hpp"
#include "opencl/runtime/shaped_kernel.hpp"

namespace amasia::opencl {

ShapeSpaces histeq_shapes() {
  // A GPU's group counts `rounds` of a batch: enough to pay for its bins, and few enough that the last groups do not
  // hold the batch up. A CPU has `groups` for each core.
  return {{"histeq",
           {"group=256 in_flight=4 items=768 rounds=8", "groups=4 sets=8"},
           {gpu_group(), chunks_in_flight(), resident_items(), {"rounds", {2, 4, 8, 16, 32}}},
           {{"sets", {1, 2, 4, 8, 16}}, {"groups", {1, 2, 4, 8, 16}}}}};
}

namespace {

constexpr std::size_t kChunkPixels = 16;

HisteqPasses cpu_passes(ShapedKernel& shape, BatchSize size) {
  const Program program = shape.compile({{"histeq/table.cl", "histeq/cpu.cl"}, {{"SETS", shape["sets"]}}});
  const auto cols = static_cast<int>(size.frame.cols);
  const Strips bands = cut_into_strips(size, cols, rows_for_one_wave(size, cols, shape.on_device("groups")));
  const Range range = program.items(bands.count);
  return {program,
          [=, count = program.kernel("count_levels")](const Surface& input, const Surface& counts) {
            count(range, input, counts, bands);
          },
          [=, map = program.kernel("map_levels")](const Operands& images, Piece<std::uint8_t> tables) {
            map(range, images.input(), tables, images.output(), bands);
          }};
}

HisteqPasses gpu_passes(ShapedKernel& shape, BatchSize size) {
  // With work-items to spare, shorter code is quicker.
  const int in_flight = size.pixels() <= kChunkPixels * shape.on_device("items") / 2 ? 1 : shape["in_flight"];
  const auto rounds_in_group = static_cast<std::size_t>(shape["rounds"]);
  const Program program = shape.compile({{"runtime/chunks.cl", "histeq/table.cl", "histeq/gpu.cl"},
                                         {{"PIXELS", int{kChunkPixels}}, {"IN_FLIGHT", in_flight}}});
  const std::size_t one_wave = shape.on_device("items") / program.group() / size.frames;
  const auto count = [=, kernel = program.kernel("count_levels")](const Surface& input, const Surface& counts) {
    const Runs runs = cut_into_chunks(input, input, kChunkPixels, is_aligned(input));
    const std::size_t rounds = rounds_of(runs, program, in_flight);
    const std::size_t groups =
        std::max(std::min(one_wave, rounds), size.frames == 1 ? 1 : ceil_div(rounds, rounds_in_group));
    kernel(program.groups(groups, size.frames), input, counts, runs);
  };
  const auto map = [=, kernel = program.kernel("map_levels")](const Operands& images, Piece<std::uint8_t> tables) {
    const Runs runs = cut_into_chunks(images.input(), images.output(), kChunkPixels, is_aligned(images.output()));
    kernel(program.groups(rounds_of(runs, program, in_flight), size.frames), images.input(), tables, images.output(),
           runs);
  };
  return {program, count, map};
}

HisteqPasses tuned_passes(ShapedKernel& shape, BatchSize size) {
  return (shape.is_for_cpu() ? cpu_passes : gpu_passes)(shape, size);
}

Program for_small_frames(Runtime& runtime) {
  return runtime.compile({{"runtime/chunks.cl", "histeq/table.cl", "histeq/gpu.cl", "histeq/small.cl"},
                          {{"PIXELS", int{kChunkPixels}}, {"IN_FLIGHT", 2}, {"BANKS", 1}},
                          32,
                          false});
}

Pipeline count_small_frames(Runtime& runtime, BatchSize size) {
  const Program program = for_small_frames(runtime);
  const auto run = [=, kernel = program.kernel("count_small")](const Operands& images) {
    const Surface& in = images.input();
    kernel(program.groups(1, size.frames), in, cut_into_chunks(in, in, kChunkPixels, is_aligned(in)), images.output());
  };
  return with_path({{"histogram", run}}, runtime.dialect(false) + ", a group for each frame");
}

Pipeline plan_histogram(Runtime& runtime, const Histogram& /*histogram*/, BatchSize size) {
  ShapedKernel shape(runtime, {"histeq", "", size});
  if (!shape.is_for_cpu() && are_small_for_histeq(size)) return shape.keyed(count_small_frames(runtime, size));
  return shape.described(histogram_stages(tuned_passes(shape, size)));
}

Pipeline equalize_small_frames(Runtime& runtime, BatchSize size) {
  const Program program = for_small_frames(runtime);
  const auto run = [=, kernel = program.kernel("equalize_small")](const Operands& images) {
    const Surface& in = images.input();
    const Surface& out = images.output();
    kernel(program.groups(1, size.frames), in, cut_into_chunks(in, in, kChunkPixels, is_aligned(in)), out,
           cut_into_chunks(in, out, kChunkPixels, is_aligned(out)));
  };
  return with_path({{"histeq", run}}, runtime.dialect(false) + ", a group for each frame");
}

Pipeline plan_histeq(Runtime& runtime, const Histeq& histeq, BatchSize size, Workspace& workspace) {
  ShapedKernel shape(runtime, {"histeq", "", size});
  if (!shape.is_for_cpu() && are_small_for_histeq(size)) return shape.keyed(equalize_small_frames(runtime, size));
  if (shape.finds_tiny(size, kTinyForHisteq)) return shape.keyed(plain_pipeline(runtime, histeq, size, workspace));
  return shape.described(histeq_stages(tuned_passes(shape, size), size, workspace));
}

}  // namespace

Implementations tuned_histeq() { return implement(plan_histeq, plan_histogram, tuned_word_histogram); }

}  // namespace amasia::opencl
