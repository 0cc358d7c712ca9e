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
  return implement(plan_convert<std::uint8_t, std::uint8_t>, plan_convert<std::uint8_t, float>,
                   plan_convert<std::uint16_t, std::uint8_t>, plan_convert<std::uint16_t, float>,
                   plan_convert<float, std::uint8_t>, plan_convert<float, float>);
}

}  // namespace amasia::openmp
