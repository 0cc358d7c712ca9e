#include "amasia/convert.hpp"
#include "core/kernels/convert_math.hpp"
#include "openmp/runtime/backend.hpp"
#include "openmp/runtime/pixels.hpp"

namespace amasia::openmp {
namespace {

template <class From, class To>
Pipeline plan_convert(Runtime& runtime, const Convert<From, To>& convert, BatchSize size) {
  return {{"convert", [size, window = window_of(convert), threads = runtime.team().threads](const Operands& images) {
             const auto in = batch_of<const From>(images.input());
             const auto out = batch_of<To>(images.output());
             for_each_pixel(size, threads, [=](std::size_t frame, std::size_t y, std::size_t x) {
               out.frame(frame)(y, x) = converted<To>(window, in.frame(frame)(y, x));
             });
           }}};
}

}  // namespace

Implementations plain_convert() {
  return AllConversions::give_to([](auto... each) {
    return implement(plan_convert<typename decltype(each)::Input, OutputOf<decltype(each)>>...);
  });
}

}  // namespace amasia::openmp
