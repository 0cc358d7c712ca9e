#include "core/operations/downsample.hpp"

#include "core/operations/signature.hpp"

namespace amasia {

Signatures declare_downsample() {
  const auto describe = [](auto& downsample) {
    const Parameter::Absent the_factor{"the factor", static_cast<double>(downsample.factor)};
    return Description{
        .parameters = {{"factor", &downsample.factor, {1, kLargestFactor}, "Keep one in so many rows and columns"},
                       {"sigma", &downsample.sigma, {0, 32}, "The blur, 0 for none", the_factor}},
        .step = downsample.factor};
  };
  return {{"downsample", "Gaussian blur, keeping every k-th pixel",
           forms<Downsample<std::uint8_t>, Downsample<std::uint16_t>, Downsample<float>>(describe)}};
}

}  // namespace amasia
