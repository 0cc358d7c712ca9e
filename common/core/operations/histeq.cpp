#include "amasia/histeq.hpp"

#include "core/operations/signature.hpp"

namespace amasia {

Signatures declare_histeq() {
  const auto counts = [](Histogram& /*histogram*/, auto sample) {
    return Description{.row_length = 1U << 8 * sizeof(sample)};
  };
  return {{"histeq", "Histogram equalization", forms<Histeq>()},
          {"histogram", "How many pixels have each level", forms<Histogram, Typed<Histogram, std::uint16_t>>(counts)}};
}

}  // namespace amasia
