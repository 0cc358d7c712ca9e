// For kernels on the tiles of core/groups/packed_tile.h.

#include "core/shared/packed_tiles.h"
#include "opencl/runtime/groups.cl"

#if HAS_HOPPER_PTX
// One work-item hands the whole range to the copy engine, as in cuda/runtime/packed_tiles.cuh.
#define ON_CHIP_ADDRESS(place) ((uint)(size_t)(place))

INLINE void start_copy_to_chip(local uchar* arrival, local uchar* to, global const uchar* from, int bytes) {
  if (get_local_id(0) != 0) return;
  asm volatile("mbarrier.init.shared.b64 [%0], 1; fence.proxy.async.shared::cta;" ::"r"(ON_CHIP_ADDRESS(arrival))
               : "memory");
  asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(ON_CHIP_ADDRESS(arrival)), "r"(bytes)
               : "memory");
  if (bytes == 0) return;
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::"r"(
                   ON_CHIP_ADDRESS(to)),
               "l"(from), "r"(bytes), "r"(ON_CHIP_ADDRESS(arrival))
               : "memory");
}

INLINE void finish_copy_to_chip(local uchar* arrival) {
  wait_for_group();
  for (uint is_done = 0; !is_done;) {
    asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], 0; selp.u32 %0, 1, 0, p; }"
                 : "=r"(is_done)
                 : "r"(ON_CHIP_ADDRESS(arrival))
                 : "memory");
  }
}

INLINE void copy_from_chip(global uchar* to, local const uchar* from, int bytes) {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  wait_for_group();
  if (get_local_id(0) != 0 || bytes == 0) return;
  asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" ::"l"(to), "r"(ON_CHIP_ADDRESS(from)),
               "r"(bytes)
               : "memory");
  asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;" ::: "memory");
}
#else
#define FOR_OWN_CHUNKS(bytes) \
  _Pragma("unroll 4") for (int i = get_local_id(0); i < (bytes) / 16; i += get_local_size(0))

INLINE void start_copy_to_chip(local uchar* arrival, local uchar* to, global const uchar* from, int bytes) {
  FOR_OWN_CHUNKS(bytes)((local uint4*)to)[i] = ((global const uint4*)from)[i];
}

INLINE void finish_copy_to_chip(local uchar* arrival) { wait_for_group(); }

INLINE void copy_from_chip(global uchar* to, local const uchar* from, int bytes) {
  wait_for_group();
  FOR_OWN_CHUNKS(bytes)((global uint4*)to)[i] = ((local const uint4*)from)[i];
}
#endif

#include "core/groups/packed_tile.h"

// Defines the kernel, which calls `filter(tiles, &tile)` in each work-item that has a strip.
#define DEFINE_PACKED_KERNEL(filter)                                                                                  \
  kernel void in_packed_tiles(global const uchar* in, Layout from, global uchar* out, Layout to, PackedTiles tiles,   \
                              local uint4* room) {                                                                    \
    in += from.offset * tiles.sample_bytes;                                                                           \
    out += to.offset * tiles.sample_bytes;                                                                            \
    const PackedTile tile = load_packed_tile(tiles, get_group_id(0), get_local_size(0), in, out, (local uchar*)room); \
    if (tile.strip_bytes > 0) filter(tiles, &tile);                                                                   \
    store_packed_tile(tiles, &tile, out);                                                                             \
  }
