#include "amasia/histeq.hpp"

#include "core/operations/signature.hpp"

namespace amasia {

Signatures declare_histeq() {
  const auto counts = [](Histogram& /*histogram*/) { return Description{.row_length = 256}; };
  return {{"histeq", "Histogram equalization", forms<Histeq>()},
          {"histogram", "How many pixels have each level", forms<Histogram>(counts)}};
}

}  // namespace amasia
