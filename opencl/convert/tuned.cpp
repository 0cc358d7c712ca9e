#include "opencl/convert/tuned.hpp"

namespace amasia::opencl {

ShapeSpaces convert_shapes() { return {conversion_shapes("convert")}; }

namespace {

template <class From, class To>
Pipeline plan_convert(Runtime& runtime, const Convert<From, To>& settings, BatchSize size) {
  ShapedKernel shape(runtime, {"convert", "", size});
  const auto run = [window = window_of(settings), convert = converter<From, To, LevelWindow>(shape)](
                       const Operands& images) { convert(images.input(), window, images.output()); };
  return shape.described({{"convert", run}});
}

}  // namespace

Implementations tuned_convert() {
  return AllConversions::give_to([](auto... each) {
    return implement(plan_convert<typename decltype(each)::Input, OutputOf<decltype(each)>>...);
  });
}

}  // namespace amasia::opencl
