// What both kernels for a GPU use.

#include "core/shared/srad_tiles.h"
#include "opencl/runtime/groups.cl"

// The standard leaves native_recip's accuracy open. NVIDIA's instruction is good to 1 ulp.
#if HAS_PTX
INLINE float quick_capped_ratio(float a, float b) {
  asm("{ .reg .f32 r; rcp.approx.ftz.f32 r, %2; mul.sat.f32 %0, %1, r; }" : "=f"(a) : "f"(a), "f"(b));
  return a;
}
DEFINE_COEFFICIENT(coefficient, float, quick_capped_ratio)
#else
DEFINE_COEFFICIENT(coefficient, float, CAPPED_RATIO)
#endif

#include "core/groups/srad_fluxes.h"
