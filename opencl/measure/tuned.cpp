#include "opencl/measure/index.hpp"
#include "opencl/runtime/shapes.hpp"

namespace amasia::opencl {

ShapeSpaces measure_shapes() { return {}; }

namespace {

template <class T>
Pipeline plan_measure(Runtime& runtime, const Measure& /*measure*/, BatchOf<T> size, Workspace& workspace) {
  const Program program = runtime.compile(measure_source<T>("measure/tuned.cl"));
  const Strips strips = label_strips(size, runtime.traits().compute_units);
  return measure_with(runtime, program, program.items(strips.count), strips, size, workspace);
}

}  // namespace

Implementations tuned_measure() {
  return implement(plan_measure<std::uint32_t>, plan_measure<std::uint8_t>, plan_measure<std::uint16_t>);
}

}  // namespace amasia::opencl
