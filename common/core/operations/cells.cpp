#include "amasia/cells.hpp"

#include "amasia/chain.hpp"
#include "amasia/label.hpp"
#include "amasia/otsu.hpp"
#include "core/operations/median.hpp"
#include "core/operations/morphology.hpp"
#include "core/operations/signature.hpp"

namespace amasia {
namespace {

template <class T>
detail::ChainPorts steps_of_cells(const std::any& operation, const detail::ChainPorts& inputs) {
  const auto& cells = std::any_cast<const Cells&>(operation);
  const Flow<ports::In<T>> frames(inputs);
  return {frames.then(Median{cells.aperture})
              .then(Morphology{Morphology::tophat, cells.background})
              .then(Otsu{})
              .then(Label{.connectivity = 8})
              .then(Measure{}, frames)
              .port()};
}

}  // namespace

Signatures declare_cells() {
  std::vector<Form> both = forms<Cells, Typed<Cells, std::uint8_t>>([](Cells& cells) {
    return Description{
        {{"aperture", &cells.aperture, {3, kWidestMedian, 2}, "The median's square"},
         {"background", &cells.background, {1, kWidestMorphology, 2}, "A square that is wider than the objects"}}};
  });
  both[0].add_steps = steps_of_cells<std::uint16_t>;
  both[1].add_steps = steps_of_cells<std::uint8_t>;
  return {{"cells", "A table of the bright objects in each frame", both}};
}

}  // namespace amasia
