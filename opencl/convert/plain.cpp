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
  return AllConversions::give_to([](auto... each) {
    return implement(plan_convert<typename decltype(each)::Input, OutputOf<decltype(each)>>...);
  });
}

}  // namespace amasia::opencl
