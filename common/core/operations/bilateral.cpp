#include "core/operations/bilateral.hpp"

#include "core/operations/signature.hpp"

namespace amasia {

Signatures declare_bilateral() {
  const auto describe = [](auto& bilateral) {
    return Description{
        {{"radius", &bilateral.radius, {1, kLargestBilateralRadius}, "The disc's radius"},
         {"sigma_space", &bilateral.sigma_space, Bounds::above(0), "How far a neighbour counts, in pixels"},
         {"sigma_range", &bilateral.sigma_range, Bounds::above(0), "How unlike a neighbour may be, in levels"}}};
  };
  return {{"bilateral", "Smoothing that keeps edges",
           forms<Bilateral<std::uint8_t>, Bilateral<std::uint16_t>, Bilateral<float>>(describe)}};
}

}  // namespace amasia
