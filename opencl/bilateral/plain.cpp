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

Implementations plain_bilateral() { return implement(AMASIA_FOR_ALL_LEVELS(plan_bilateral)); }

}  // namespace amasia::opencl
