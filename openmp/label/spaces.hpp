#pragma once

#include <algorithm>
#include <cstdint>

#include "core/arithmetic.hpp"
#include "core/kernels/forest.hpp"
#include "openmp/runtime/backend.hpp"

namespace amasia::openmp {

/// What the other threads need to know of a band.
struct BandSummary {
  const Node* last_row;  ///< its runs
  std::uint32_t roots;
};

/// The scratch memory in which one frame is labelled: about 4.1 bytes a pixel, of which most images touch little.
struct LabelSpace {
  ImageView<std::uint64_t> foreground;
  Node* runs;  ///< the node of each, and at the end its label
  Node* parents;
  BandSummary* bands;
};

class LabelSpaces {
 public:
  LabelSpaces(Workspace& workspace, Size frame, std::size_t count, std::size_t bands)
      : words_{frame.rows, ceil_div(frame.cols, 64)},
        nodes_(frame.rows * ceil_div(frame.cols, 2)),
        foreground_(workspace.scratch<std::uint64_t>(count * words_.pixels() + 1)),
        forests_(workspace.scratch<Node>(2 * count * nodes_ + kSpareNodes)),
        bands_(workspace.scratch<BandSummary>(std::max(count, bands))) {}

  /// Only the first has room for more than one band.
  LabelSpace operator[](std::size_t index) const {
    Node* forest = forests_.get() + 1 + 2 * index * nodes_;
    return {{foreground_.get() + index * words_.pixels(), words_, words_.cols},
            forest,
            forest + nodes_,
            bands_.get() + index};
  }

 private:
  static constexpr std::size_t kSpareNodes = 16;  // for a vector's loads

  Size words_;
  std::size_t nodes_;
  Piece<std::uint64_t> foreground_;
  Piece<Node> forests_;
  Piece<BandSummary> bands_;
};

}  // namespace amasia::openmp
