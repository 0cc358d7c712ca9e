#include "amasia/canny.hpp"

#include "core/operations/signature.hpp"

namespace amasia {

Signatures declare_canny() {
  const auto describe = []<class Operation>(Operation& canny) {
    Description description{{{"low", &canny.low, {}, "Weaker gradients are never edges"},
                             {"high", &canny.high, {}, "Stronger gradients start edges"}}};
    if constexpr (std::is_same_v<Operation, Canny>)
      description.parameters.push_back({"aperture", &canny.aperture, {3, 7, 2}, "The gradient filter's size"});
    description.parameters.push_back({"l2", &canny.l2, {}, "Use the Euclidean magnitude, in place of |gx| + |gy|"});
    return description;
  };
  return {{"canny", "Canny edge detection", forms<Canny>(describe)},
          {"canny_from_gradients", "Canny's edges from gradients", forms<CannyFromGradients>(describe)}};
}

}  // namespace amasia
