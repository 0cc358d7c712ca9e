#include "amasia/median.hpp"
#include "opencl/runtime/backend.hpp"
#include "opencl/runtime/samples.hpp"

namespace amasia::opencl {
namespace {

template <class T>
Pipeline plan_median(Runtime& runtime, const Median& settings, BatchOf<T> size) {
  constexpr int kWidestKept = 15;
  const Program program = runtime.compile(
      with_type<T>({{"runtime/keys.cl", "median/plain.cl"},
                    {{"APERTURE", settings.aperture}, {"IS_SMALL", int{settings.aperture <= kWidestKept}}}}));
  return {{"median", [pixels = program.pixels(size), median = program.kernel("median")](const Operands& images) {
             median(pixels, images.input(), images.output());
           }}};
}

}  // namespace

Implementations plain_median() { return implement(AMASIA_FOR_ALL_LEVELS(plan_median)); }

}  // namespace amasia::opencl
