// Union-find without locks, as common/core/kernels/forest.hpp explains it.

#define LOWEST_NODE 0u

// A function takes only one kind of memory, so each kind of forest needs its own two. `place(parents, node)` is a
// volatile pointer to the node's parent.
#define DEFINE_FOREST(root_of, unite, Parents, place)                                                 \
  INLINE uint root_of(Parents parents, uint node) {                                                   \
    while (node != LOWEST_NODE) {                                                                     \
      const uint parent = load_atomically(place(parents, node));                                      \
      if (parent == node || parent == LOWEST_NODE) return parent;                                     \
      const uint grandparent = load_atomically(place(parents, parent));                               \
      if (grandparent == parent) return parent;                                                       \
      store_atomically(place(parents, node), grandparent);                                            \
      node = grandparent;                                                                             \
    }                                                                                                 \
    return LOWEST_NODE;                                                                               \
  }                                                                                                   \
  INLINE void unite(Parents parents, uint a, uint b) {                                                \
    do {                                                                                              \
      a = root_of(parents, a);                                                                        \
      b = root_of(parents, b);                                                                        \
    } while (a != b && atomic_cmpxchg(place(parents, max(a, b)), max(a, b), min(a, b)) != max(a, b)); \
  }

INLINE volatile global uint* place_in_array(global uint* parents, uint node) { return parents + node; }
DEFINE_FOREST(root_of, unite, global uint*, place_in_array)
