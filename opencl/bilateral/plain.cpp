#include "opencl/bilateral/source.hpp"

namespace amasia::opencl {
namespace {

template <class T>
Pipeline plan_bilateral(Runtime& runtime, const Bilateral<T>& settings, BatchSize size) {
  const Program program = runtime.compile(bilateral_source(settings, "bilateral/plain.cl"));
  return {{"bilateral",
           [pixels = program.pixels(size), bilateral = program.kernel("bilateral"), falloff = falloff_of(settings)](
               const Operands& images) { bilateral(pixels, images.input(), images.output(), falloff); }}};
}

}  // namespace

Implementations plain_bilateral() { return implement(plan_bilateral<std::uint8_t>, plan_bilateral<float>); }

}  // namespace amasia::opencl
