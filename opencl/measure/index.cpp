#include "opencl/measure/index.hpp"

namespace amasia::opencl {

Pipeline measure_with(Runtime& runtime, const Program& program, Range range, Strips strips, BatchSize size,
                      Workspace& workspace) {
  const LabelIndexMemory memory(workspace, size);
  const auto on_index = [memory](const Kernel& kernel, const Range& items, const auto&... others) {
    kernel(items, memory.tree, memory.bits, memory.ranks, memory.first_rows, others...);
  };
  const auto on_table = [on_index](const Kernel& kernel, const Range& items, const Operands& operands,
                                   const auto&... others) {
    const Surface& table = operands.output();
    on_index(kernel, items, table.memory, cl_ulong{table.size.cols}, static_cast<cl_uint>(operands.first_frame()),
             others...);
  };
  const Program index = runtime.compile({{"measure/index.cl"}, {}, memory.has_long_sums() ? 512U : 32U});
  const MeasureSteps steps{
      .mark = [=, mark = program.kernel("mark")](const Surface& labels,
                                                 unsigned level) { on_index(mark, range, labels, level, strips); },
      .rank =
          [=, rank = index.kernel("rank_frames")](unsigned level) { on_index(rank, index.groups(size.frames), level); },
      .make_rows =
          [=, place = index.kernel("place_all"), clear = index.kernel("clear_all"),
           units = runtime.traits().compute_units](const Operands& operands) {
            on_table(place, index.groups(1), operands);
            on_table(clear, index.items(512 * units), operands);
          },
      .sum =
          [=, sum = program.kernel("sum")](const Operands& operands) {
            on_table(sum, range, operands, operands.input(), operands.inputs().back(), strips);
          }};
  return measure_stages(runtime, memory, steps);
}

}  // namespace amasia::opencl
