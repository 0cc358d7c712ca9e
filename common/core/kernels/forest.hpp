// Union-find without locks, for Canny and for labelling. Each node has a parent, and a root is its own. A root only
// ever gains a lower parent, so each set's root is its lowest node, in whatever order the threads run.
//
// `Atomics` supplies relaxed load(), store() and swap_if(). `parents[node]` is the place of a node's parent.

#pragma once

#include <cstdint>

#include "core/kernels/in_thread.hpp"

namespace amasia {

using Node = std::uint32_t;

/// It is always a root, so nobody needs to read its parent.
inline constexpr Node kLowestNode = 0;

/// It halves the path on its way, which keeps the trees of long chains shallow.
template <class Atomics, class Parents>
AMASIA_IN_THREAD Node root_of(const Parents& parents, Node node) {
  while (node != kLowestNode) {
    const Node parent = Atomics::load(parents[node]);
    if (parent == node || parent == kLowestNode) return parent;
    const Node grandparent = Atomics::load(parents[parent]);
    if (grandparent == parent) return parent;
    Atomics::store(parents[node], grandparent);
    node = grandparent;
  }
  return kLowestNode;
}

template <class Atomics, class Parents>
AMASIA_IN_THREAD void unite(const Parents& parents, Node a, Node b) {
  do {
    a = root_of<Atomics>(parents, a);
    b = root_of<Atomics>(parents, b);
  } while (a != b && !Atomics::swap_if(parents[a > b ? a : b], a > b ? a : b, a > b ? b : a));
}

}  // namespace amasia
