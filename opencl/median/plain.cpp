#include "amasia/median.hpp"
#include "opencl/runtime/backend.hpp"

namespace amasia::opencl {
namespace {

Pipeline plan_median(Runtime& runtime, const Median& settings, BatchSize size) {
  const Program program = runtime.compile({{"median/plain.cl"}, {{"APERTURE", settings.aperture}}});
  return {{"median", [pixels = program.pixels(size), median = program.kernel("median")](const Operands& images) {
             median(pixels, images.input(), images.output());
           }}};
}

}  // namespace

Implementations plain_median() { return implement(plan_median); }

}  // namespace amasia::opencl
