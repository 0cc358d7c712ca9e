// The launch of core/groups/probes.h.

#include "core/shared/probe.h"
#include "opencl/runtime/groups.cl"

#if IS_CPU
#define PROBE_LANES 16
#define Words uint16
#define AS_REALS as_float16
#define AS_WORDS as_uint16
#define CLAMP_PAIRS(pairs, low, high) (uint16)(clamp_halves((pairs).lo, low, high), clamp_halves((pairs).hi, low, high))
#define POWER_OF_TWO power_of_two
#define LOAD_PAST_FIRST_CACHE(place) (*(place))
// A work-item has its group's bins to itself.
#define COUNT_IN_BIN(bins) \
  _Pragma("unroll") for (int lane = 0; lane < PROBE_LANES; ++lane)++((volatile local uint*)(bins))[lane]

INLINE uint8 clamp_halves(uint8 pairs, uint low, uint high) {
  const short16 lows = (short)low, highs = (short)high;
  const short16 lowered = as_short16(pairs) < highs ? as_short16(pairs) : highs;
  return as_uint8(lowered > lows ? lowered : lows);
}
#else
#define PROBE_LANES 1
#define Words uint
#define AS_REALS as_float
#define AS_WORDS as_uint
#define CLAMP_PAIRS(pairs, low, high) pair_maxima(pair_minima(pairs, high), low)
#define POWER_OF_TWO native_exp2
#define LOAD_PAST_FIRST_CACHE(place) (*(volatile global const uint*)(place))
#define COUNT_IN_BIN atomic_inc
#endif

// This needs those before it.
#include "core/groups/probes.h"

kernel void run_probe(Probe probe, global Words* words, global const Words* table) {
  local Words bins[kChains * GROUP];
  probe_group(probe, words, table, get_group_id(0), bins);
}
