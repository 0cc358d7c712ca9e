#include "core/operations/median.hpp"

#include "core/operations/signature.hpp"

namespace amasia {

Signatures declare_median() {
  const auto describe = [](Median& median) {
    return Description{{{"aperture", &median.aperture, {3, kWidestMedian, 2}, "The square's side"}}};
  };
  return {{"median", "The median of a square", forms_for_all_levels<Median>(describe)}};
}

}  // namespace amasia
