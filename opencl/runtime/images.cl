// What every program starts with. GROUP is the size of a work-group, and IS_CPU says which kind of code this is.
// HAS_PTX and HAS_CLANG_VECTORS allow what is not standard OpenCL C.

#include "core/shared/strips.h"
#include "opencl/runtime/layout.h"

#define INLINE static inline __attribute__((always_inline))
// Joins two names, after expanding any that is a macro.
#define GLUE(a, b) GLUE_AS_WRITTEN(a, b)
#define GLUE_AS_WRITTEN(a, b) a##b

// The shape of a group that has a work-item for each pixel.
#define TILE_COLS (GROUP < 32 ? GROUP : 32)
#define TILE_ROWS (GROUP / TILE_COLS)

// Shares the numbers under `count` among a group's work-items.
#define FOR_OWN(number, count) for (int number = get_local_id(0); number < (count); number += GROUP)

// OpenCL 1.2 has no atomic load or store. On NVIDIA's GPUs, volatile accesses serve, and cost far less.
#if HAS_PTX
#define load_atomically(place) (*(place))
#define store_atomically(place, value) (*(place) = (value))
#else
#define load_atomically(place) atomic_or(place, 0)
#define store_atomically(place, value) atomic_xchg(place, value)
#endif

INLINE Layout frame_of(Layout batch, uint frame) {
  batch.offset += frame * batch.frame_stride;
  return batch;
}
// For launches whose third dimension counts frames. A group is one frame deep, and its number is the cheaper to read.
INLINE size_t own_frame_index(void) { return get_group_id(2); }
INLINE Layout own_frame(Layout batch) { return frame_of(batch, own_frame_index()); }

INLINE ulong at(Layout image, int y, int x) { return image.offset + (ulong)(uint)y * image.stride + (uint)x; }
INLINE ulong nearest_row(Layout image, int y) { return at(image, clamp(y, 0, image.rows - 1), 0); }
INLINE int nearest_col(Layout image, int x) { return clamp(x, 0, image.cols - 1); }
INLINE ulong nearest(Layout image, int y, int x) { return nearest_row(image, y) + (uint)nearest_col(image, x); }
INLINE bool contains(Layout image, int y, int x) { return y >= 0 && y < image.rows && x >= 0 && x < image.cols; }
