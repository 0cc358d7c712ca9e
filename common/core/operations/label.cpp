#include "amasia/label.hpp"

#include "core/operations/signature.hpp"

namespace amasia {

Signatures declare_label() {
  const auto describe = []<class T>(Label& label, T /*sample*/) {
    const Bounds levels =
        std::is_integral_v<T> ? Bounds{0, std::numeric_limits<T>::max()} : Bounds{-Bounds::kNone, Bounds::kNone};
    return Description{{{"threshold", &label.threshold.value, levels, "Pixels above it are the foreground"},
                        {"connectivity", &label.connectivity, {4, 8, 4}, "How many neighbours a pixel has"}}};
  };
  return {{"label", "Connected components", forms_for_all_levels<Label>(describe)}};
}

}  // namespace amasia
