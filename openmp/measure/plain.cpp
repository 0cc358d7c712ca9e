// Each pixel adds itself to its row of the table.

#include "openmp/measure/index.hpp"
#include "openmp/runtime/pixels.hpp"

namespace amasia::openmp {
namespace {

template <class T>
Pipeline plan_measure(Runtime& runtime, const Measure& /*measure*/, BatchOf<T> size, Workspace& workspace) {
  const LabelIndexMemory memory(workspace, size);
  const int threads = runtime.team().threads;
  MeasureSteps steps = index_steps(runtime.team(), memory);
  steps.mark = [=](const Surface& input, unsigned level) {
    const LabelIndex index = index_in(memory);
    const auto labels = batch_of<const unsigned>(input);
    for_each_pixel(size, threads, [&](std::size_t frame, std::size_t y, std::size_t x) {
      if (const unsigned label = labels.frame(frame)(y, x); label != 0)
        mark_label(&index, static_cast<unsigned>(frame), label, level);
    });
  };
  steps.sum = [=](const Operands& operands) {
    const ObjectTable table = table_in(memory, operands);
    const auto labels = batch_of<const unsigned>(operands.input());
    const auto intensities = batch_of<const T>(operands.inputs().back());
    for_each_pixel(size, threads, [&](std::size_t frame, std::size_t y, std::size_t x) {
      const Pixel pixel{static_cast<unsigned>(frame), static_cast<int>(y), static_cast<int>(x)};
      if (const unsigned label = labels.frame(frame)(y, x); label != 0)
        add_pixel_to_table(&table, pixel, label, kHasIntensities<T> ? intensities.frame(frame)(y, x) : 0);
    });
  };
  return measure_stages(runtime, memory, steps);
}

}  // namespace

Implementations plain_measure() {
  return implement(plan_measure<std::uint32_t>, plan_measure<std::uint8_t>, plan_measure<std::uint16_t>);
}

}  // namespace amasia::openmp
