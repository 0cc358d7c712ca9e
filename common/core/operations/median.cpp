#include "amasia/median.hpp"

#include "core/operations/signature.hpp"

namespace amasia {

Signatures declare_median() {
  const auto describe = [](Median& median) {
    return Description{{{"aperture", &median.aperture, {3, 7, 2}, "The square's side"}}};
  };
  return {{"median", "The median of a square", forms<Median>(describe)}};
}

}  // namespace amasia
