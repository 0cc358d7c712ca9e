#include "opencl/measure/index.hpp"

namespace amasia::opencl {
namespace {

template <class T>
Pipeline plan_measure(Runtime& runtime, const Measure& /*measure*/, BatchOf<T> size, Workspace& workspace) {
  const Program program = runtime.compile(measure_source<T>("measure/plain.cl"));
  return measure_with(runtime, program, program.pixels(size), {}, size, workspace);
}

}  // namespace

Implementations plain_measure() {
  return implement(plan_measure<std::uint32_t>, plan_measure<std::uint8_t>, plan_measure<std::uint16_t>);
}

}  // namespace amasia::opencl
