#include "core/operations/morphology.hpp"

#include "core/operations/signature.hpp"

namespace amasia {

Signatures declare_morphology() {
  static constexpr std::string_view kNames[] = {"erode", "dilate", "open", "close", "tophat", "blackhat"};
  const auto describe = [](Morphology& morphology) {
    return Description{{Parameter::among(kNames, "operation", &morphology.operation, "What is done"),
                        {"aperture", &morphology.aperture, {1, kWidestMorphology, 2}, "The square's side"}}};
  };
  return {{.name = "morphology",
           .summary = "Erosion, dilation and what is made of them",
           .forms = forms_for_all_levels<Morphology>(describe),
           .keeps_masks = true}};
}

}  // namespace amasia
