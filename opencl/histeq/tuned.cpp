#include <algorithm>

#include "opencl/histeq/stages.hpp"
#include "opencl/runtime/chunks.hpp"

namespace amasia::opencl {
namespace {

HisteqPasses cpu_passes(Runtime& runtime, BatchSize size) {
  const Program program = runtime.compile({{"histeq/table.cl", "histeq/cpu.cl"}, {}, 1});
  const auto cols = static_cast<int>(size.frame.cols);
  const Strips bands = cut_into_strips(size, cols, rows_for_one_wave(size, cols, 4 * runtime.traits().compute_units));
  const Range range = program.items(bands.count);
  return {program,
          [=, count = program.kernel("count_levels")](const Surface& input, const Surface& counts) {
            count(range, input, counts, bands);
          },
          [=, map = program.kernel("map_levels")](const Operands& images, const Memory& tables) {
            map(range, images.input, tables, images.output, bands);
          }};
}

HisteqPasses gpu_passes(Runtime& runtime, BatchSize size) {
  static constexpr std::size_t kChunkPixels = 16;
  // Enough to pay for a group's bins, and few enough that the last groups of a batch do not hold it up.
  static constexpr std::size_t kRoundsInGroup = 8;
  const Program program =
      runtime.compile({{"runtime/chunks.cl", "histeq/table.cl", "histeq/gpu.cl"}, {{"PIXELS", int{kChunkPixels}}}});
  const std::size_t one_wave = runtime.traits().compute_units * 768 / program.group() / size.frames;
  const auto count = [=, kernel = program.kernel("count_levels")](const Surface& input, const Surface& counts) {
    const Runs runs = cut_into_chunks(input, input, kChunkPixels, is_aligned(input));
    const std::size_t rounds = rounds_of(runs, program);
    const std::size_t groups =
        std::max(std::min(one_wave, rounds), size.frames == 1 ? 1 : ceil_div(rounds, kRoundsInGroup));
    kernel(program.groups(groups, size.frames), input, counts, runs);
  };
  const auto map = [=, kernel = program.kernel("map_levels")](const Operands& images, const Memory& tables) {
    const Runs runs = cut_into_chunks(images.input, images.output, kChunkPixels, is_aligned(images.output));
    kernel(program.groups(rounds_of(runs, program), size.frames), images.input, tables, images.output, runs);
  };
  return {program, count, map};
}

HisteqPasses tuned_passes(Runtime& runtime, BatchSize size) {
  return (runtime.traits().is_cpu ? cpu_passes : gpu_passes)(runtime, size);
}

Pipeline plan_histogram(Runtime& runtime, const Histogram& /*histogram*/, BatchSize size) {
  return histogram_stages(tuned_passes(runtime, size));
}

Pipeline plan_histeq(Runtime& runtime, const Histeq& /*histeq*/, BatchSize size) {
  return histeq_stages(runtime, tuned_passes(runtime, size), size);
}

}  // namespace

Implementations tuned_histeq() { return implement(plan_histeq, plan_histogram); }

}  // namespace amasia::opencl
