// Each pixel adds itself to its row of the table.

#include "cuda/measure/index.cuh"

namespace amasia::cuda {
namespace {

__global__ void mark(Plane<const unsigned> labels, Summing::LabelIndex index, unsigned level) {
  const auto [frame, y, x] = own_pixel(labels);
  if (!labels.contains(y, x)) return;
  if (const unsigned label = labels.frame(frame)(y, x); label != 0) Summing::mark_label(&index, frame, label, level);
}

template <class T>
__global__ void sum(Plane<const unsigned> labels, Plane<const T> intensities, Summing::ObjectTable table) {
  const auto [frame, y, x] = own_pixel(labels);
  if (!labels.contains(y, x)) return;
  if (const unsigned label = labels.frame(frame)(y, x); label != 0)
    Summing::add_pixel_to_table(&table, {frame, y, x}, label, kHasIntensities<T> ? intensities.frame(frame)(y, x) : 0);
}

template <class T>
Pipeline plan_measure(Runtime& runtime, const Measure& /*measure*/, BatchOf<T> size, Workspace& workspace) {
  const LabelIndexMemory memory(workspace, size);
  MeasureSteps steps = index_steps(runtime, memory);
  steps.mark = [=, &runtime](const Surface& labels, unsigned level) {
    launch(runtime, mark, pixel_grid(size), plane_of<const unsigned>(labels), index_in(memory), level);
  };
  steps.sum = [=, &runtime](const Operands& operands) {
    launch(runtime, sum<T>, pixel_grid(size), plane_of<const unsigned>(operands.input()), intensities_in<T>(operands),
           table_in(memory, operands));
  };
  return measure_stages(runtime, memory, steps);
}

}  // namespace

Implementations plain_measure() {
  return implement(plan_measure<std::uint32_t>, plan_measure<std::uint8_t>, plan_measure<std::uint16_t>);
}

}  // namespace amasia::cuda
