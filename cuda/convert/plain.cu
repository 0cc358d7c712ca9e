#include "core/kernels/convert_math.hpp"
#include "cuda/runtime/launch.cuh"

namespace amasia::cuda {
namespace {

template <class From, class To>
__global__ void convert(Plane<const From> in, Plane<To> out, LevelWindow window) {
  const auto [frame, y, x] = own_pixel(in);
  if (in.contains(y, x)) out.frame(frame)(y, x) = converted<To>(window, in.frame(frame)(y, x));
}

template <class From, class To>
Pipeline plan_convert(Runtime& runtime, const Convert<From, To>& settings, BatchSize size) {
  return {{"convert", [&runtime, size, window = window_of(settings)](const Operands& images) {
             launch(runtime, convert<From, To>, pixel_grid(size), plane_of<const From>(images.input()),
                    plane_of<To>(images.output()), window);
           }}};
}

}  // namespace

Implementations plain_convert() {
  return AllConversions::give_to([](auto... each) {
    return implement(plan_convert<typename decltype(each)::Input, OutputOf<decltype(each)>>...);
  });
}

}  // namespace amasia::cuda
