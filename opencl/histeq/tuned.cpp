#include <algorithm>

#include "opencl/histeq/stages.hpp"

namespace amasia::opencl {
namespace {

HisteqPasses tuned_passes(const Runtime& runtime, Size size) {
  const Traits& device = runtime.traits();
  const Program program = runtime.compile({"histeq/table.cl", device.is_cpu ? "histeq/cpu.cl" : "histeq/gpu.cl"});
  const auto cols = static_cast<int>(size.cols);
  const Strips strips = device.is_cpu
                            ? cut_into_strips(size, cols, rows_for_one_wave(size, cols, 4 * device.compute_units))
                            : cut_into_strips(size, 16, 4);
  const std::size_t counters = std::min<std::size_t>(strips.count, device.compute_units * 1024);
  const Range counting = line_of(counters, device.is_cpu ? 1 : kLevels);
  const Range mapping = line_of(strips.count, device.is_cpu ? 1 : kLevels);
  return {
      program,
      [=, count = KernelByAlignment(program, "count_levels", device.is_cpu)](
          const Surface& input, const Surface& counts) { count(counting, input, counts, strips); },
      [=, map = KernelByAlignment(program, "map_levels", device.is_cpu)](const Operands& images, const Memory& table) {
        map(mapping, images.input, table, images.output, strips);
      }};
}

Pipeline plan_histogram(Runtime& runtime, const Histogram& /*histogram*/, Size size) {
  return histogram_stages(tuned_passes(runtime, size));
}

Pipeline plan_histeq(Runtime& runtime, const Histeq& /*histeq*/, Size size) {
  return histeq_stages(runtime, tuned_passes(runtime, size), size);
}

}  // namespace

Implementations tuned_histeq() { return implement(plan_histeq, plan_histogram); }

}  // namespace amasia::opencl
