#include "amasia/label.hpp"

#include "core/operations/signature.hpp"

namespace amasia {

Signatures declare_label() {
  const auto describe = [](Label& label) {
    return Description{{{"threshold", &label.threshold, {0, 255}, "Pixels above it are the foreground"},
                        {"connectivity", &label.connectivity, {4, 8, 4}, "How many neighbours a pixel has"}}};
  };
  return {{"label", "Connected components", forms<Label>(describe)}};
}

}  // namespace amasia
