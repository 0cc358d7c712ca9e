#include "opencl/convert/source.hpp"

namespace amasia::opencl {
namespace {

template <class From, class To>
Pipeline plan_convert(Runtime& runtime, const Convert<From, To>& settings, BatchSize size) {
  const Program program = runtime.compile(convert_source<From, To>({{"convert/plain.cl"}}));
  return {
      {"convert", [pixels = program.pixels(size), convert = program.kernel("convert"), window = window_of(settings)](
                      const Operands& images) { convert(pixels, images.input(), images.output(), window); }}};
}

}  // namespace

Implementations plain_convert() {
  using std::uint16_t, std::uint8_t;
  return implement(plan_convert<uint8_t, uint8_t>, plan_convert<uint16_t, uint8_t>, plan_convert<float, uint8_t>,
                   plan_convert<uint8_t, float>, plan_convert<uint16_t, float>, plan_convert<float, float>);
}

}  // namespace amasia::opencl
