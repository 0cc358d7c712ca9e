// The launches of core/groups/object_strips.h, which has the method.

#include "cuda/measure/index.cuh"

namespace amasia::cuda {
namespace {

constexpr int kThreads = 256;

template <class Sample>
struct Walking : Summing {
  static constexpr int GROUP = kThreads;
  static constexpr bool HAS_INTENSITIES = kHasIntensities<Sample>;

#include "core/groups/object_strips.h"

  __device__ static LabelStrip own_strip(const Plane<const unsigned>& labels, const Strips& strips) {
    const Pixel corner = corner_of(strips, thread_index());
    return label_strip(corner, strips.rows, labels.frame(corner.frame).data, labels.pitch / 4, labels.rows, labels.cols,
                       labels.aligned);
  }
};

__global__ void __launch_bounds__(kThreads)
    mark(Plane<const unsigned> labels, Strips strips, Summing::LabelIndex index, unsigned level) {
  const auto strip = Walking<unsigned>::own_strip(labels, strips);
  Walking<unsigned>::mark_strip(&index, &strip, level);
}

template <class T>
__global__ void __launch_bounds__(kThreads)
    sum(Plane<const unsigned> labels, Plane<const T> intensities, Strips strips, Summing::ObjectTable table) {
  using Own = Walking<T>;
  __shared__ unsigned owners[Own::kSlots];
  __shared__ Object slots[Own::kSlots];
  const auto strip = Own::own_strip(labels, strips);
  const auto [frame, y, x] = strip.corner;
  Own::sum_strip(&table, &strip, intensities.frame(frame).row(y) + x, intensities.pitch / sizeof(T), owners, slots);
}

template <class T>
Pipeline plan_measure(Runtime& runtime, const Measure& /*measure*/, BatchOf<T> size, Workspace& workspace) {
  const LabelIndexMemory memory(workspace, size);
  const Strips strips = label_strips(size, static_cast<std::size_t>(runtime.info().compute_units));
  const Grid grid = blocks_for(strips.count, kThreads);
  MeasureSteps steps = index_steps(runtime, memory);
  steps.mark = [=, &runtime](const Surface& labels, unsigned level) {
    launch(runtime, mark, grid, plane_of<const unsigned>(labels), strips, index_in(memory), level);
  };
  steps.sum = [=, &runtime](const Operands& operands) {
    launch(runtime, sum<T>, grid, plane_of<const unsigned>(operands.input()), intensities_in<T>(operands), strips,
           table_in(memory, operands));
  };
  return measure_stages(runtime, memory, steps);
}

}  // namespace

Implementations tuned_measure() {
  return implement(plan_measure<std::uint32_t>, plan_measure<std::uint8_t>, plan_measure<std::uint16_t>);
}

}  // namespace amasia::cuda
