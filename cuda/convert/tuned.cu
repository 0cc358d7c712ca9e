// The loads and stores are those of pointwise.cuh. A GPU converts between integers and floats at an eighth of its usual
// speed, which 8-bit pixels would outrun, so they enter and leave the floats by way of their bits. Bound by memory.

#include "core/kernels/convert_math.hpp"
#include "cuda/runtime/pointwise.cuh"

namespace amasia::cuda {
namespace {

template <OneOf<std::uint8_t, std::uint16_t, std::int16_t, float> From, OneOf<std::uint8_t, std::uint16_t, float> To>
struct Converter {
  LevelWindow window;

  __device__ Converter for_frame(unsigned /*frame*/) const { return *this; }

  /// An integer result is in the low bits.
  __device__ auto operator()(From pixel, bool /*is_pixel*/) const {
    // From 2^23 on, a float's low bits count whole numbers.
    constexpr float kWhole = 0x1p23F;
    float value = 0;
    if constexpr (std::is_same_v<From, float>) {
      value = pixel;
    } else {
      constexpr int kLeast = std::numeric_limits<From>::min();
      value = __uint_as_float(__float_as_uint(kWhole) | (pixel - kLeast)) - (kWhole - kLeast);
    }
    const float level = converted<float>(window, value);
    if constexpr (std::is_same_v<To, float>) {
      return level;
    } else {
      return __float_as_uint(
          __fadd_rd(fminf(fmaxf(level, 0), std::numeric_limits<To>::max()) + kJustUnderHalf, kWhole));
    }
  }
};

template <class From, class To>
Pipeline plan_convert(Runtime& runtime, const Convert<From, To>& settings, BatchSize /*size*/) {
  return {{"convert", [&runtime, converter = Converter<From, To>{window_of(settings)}](const Operands& images) {
             map_pixels<From, To>(runtime, images.input(), images.output(), converter);
           }}};
}

}  // namespace

Implementations tuned_convert() {
  return AllConversions::give_to([](auto... each) {
    return implement(plan_convert<typename decltype(each)::Input, OutputOf<decltype(each)>>...);
  });
}

}  // namespace amasia::cuda
