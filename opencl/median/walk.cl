// The networks of common/core/kernels/median_networks.hpp, for COLUMNS columns of Lanes. The host writes them out as
// START and STEP, which fill `out` from `in` by LOW(), HIGH() and ORDER().

#define REACH (APERTURE / 2)
#define ROW_INPUTS (COLUMNS + APERTURE - 1)

#if IS_CPU
typedef Keys Lanes;
#define LOW(a, b) ((a) < (b) ? (a) : (b))
#define HIGH(a, b) ((a) < (b) ? (b) : (a))
#elif SAMPLE_IS_F32
typedef uint Lanes;
#define LOW min
#define HIGH max
#elif HAS_PTX && SAMPLE_IS_U8
// Two levels in 16 bits each. They are also half-precision numbers, so tiny that their sums are exact.
typedef Pair Lanes;
#define LOW smaller
#define HIGH larger
#else
typedef uint Lanes;
#define LOW pair_minima
#define HIGH pair_maxima
#endif

// For the comparators that orders_by_adding() chooses.
#if HAS_PTX && SAMPLE_IS_U8
#define ORDER(a, b, low, high) low = minus(a, excess(a, b)), high = plus(b, excess(a, b))
#else
#define ORDER(a, b, low, high) low = LOW(a, b), high = HIGH(a, b)
#endif

// From APERTURE - 1 rows to the STATE values that a step starts with.
INLINE void start_walk(const Lanes* in, Lanes* out){START}

// `in` holds the state, and then STEP_ROWS rows. It gets the next state.
INLINE void take_step(Lanes* in, Lanes* medians) {
  Lanes out[STATE + STEP_ROWS * COLUMNS];
  STEP
#pragma unroll
      for (int i = 0; i < STATE; ++i) in[i] = out[i];
#pragma unroll
  for (int i = 0; i < STEP_ROWS * COLUMNS; ++i) medians[i] = out[STATE + i];
}
