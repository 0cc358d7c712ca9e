// Union-find without locks, as common/core/kernels/forest.hpp explains it.

#define LOWEST_NODE 0u

// OpenCL 1.2 has no atomic load or store. On NVIDIA's GPUs, volatile accesses serve, and cost far less.
#if HAS_PTX
#define LOAD_PARENT(place) (*(place))
#define STORE_PARENT(place, value) (*(place) = (value))
#else
#define LOAD_PARENT(place) atomic_or(place, 0)
#define STORE_PARENT(place, value) atomic_xchg(place, value)
#endif

// A function takes only one kind of memory, so each kind of forest needs its own two. `place(parents, node)` is a
// volatile pointer to the node's parent.
#define DEFINE_FOREST(root_of, unite, Parents, place)                                                 \
  INLINE uint root_of(Parents parents, uint node) {                                                   \
    while (node != LOWEST_NODE) {                                                                     \
      const uint parent = LOAD_PARENT(place(parents, node));                                          \
      if (parent == node || parent == LOWEST_NODE) return parent;                                     \
      const uint grandparent = LOAD_PARENT(place(parents, parent));                                   \
      if (grandparent == parent) return parent;                                                       \
      STORE_PARENT(place(parents, node), grandparent);                                                \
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
