// A group takes one round of chunks (see chunks.cl). A GPU converts between integers and floats at an eighth of its
// usual speed, which 8-bit pixels would outrun, so they enter and leave the floats by way of their bits. Bound by
// memory.

INLINE float value_at(const uint* words, int i) {
#if FROM_IS_F32
  return as_float(words[i]);
#elif FROM_IS_U16
  return whole_to_float(words[i / 2], select_half_as_float(i % 2));
#elif FROM_IS_U8
  return whole_to_float(words[i / 4], select_byte_as_float(i % 4));
#else
#error "convert cannot take this type"
#endif
}

// The result is in the low byte.
INLINE uint rounded(float level) {
#if HAS_PTX
  float whole;
  asm("add.rm.f32 %0, %1, 0f4B000000;" : "=f"(whole) : "f"(fmin(fmax(level, 0), 255) + 0.49999997f));
  return as_uint(whole);
#else
  return BEFORE_TRUNCATION(level);
#endif
}

INLINE void convert_round(global const From* in, Layout from, global To* out, Layout to, Runs runs, LevelWindow window,
                          bool is_inner) {
  Chunk chunks[IN_FLIGHT];
  uint words[IN_FLIGHT * 4];
#pragma unroll
  for (int i = 0; i < IN_FLIGHT; ++i) find_chunk(&chunks[i], runs, get_group_id(0), is_inner, i, to);
  load_round(in, from, chunks, 4 / FROM_BYTES, words);
#pragma unroll
  for (int i = 0; i < IN_FLIGHT; ++i) {
    uint results[4];
#define LEVEL(pixel) LEVEL_OF(value_at(words + 4 * i, pixel), window)
#pragma unroll
    for (int j = 0; j < PIXELS * TO_BYTES / 4; ++j) {
      results[j] = TO_IS_F32 ? as_uint(LEVEL(j))
                             : pack_bytes(rounded(LEVEL(4 * j)), rounded(LEVEL(4 * j + 1)), rounded(LEVEL(4 * j + 2)),
                                          rounded(LEVEL(4 * j + 3)), 0);
    }
    store_chunk(out, to, &chunks[i], 4 / TO_BYTES, results);
  }
}

kernel void convert(global const From* in, Layout from, global To* out, Layout to, Runs runs, LevelWindow window) {
  if (is_inner_round(runs, get_group_id(0))) {
    convert_round(in, own_frame(from), out, own_frame(to), runs, window, true);
  } else {
    convert_round(in, own_frame(from), out, own_frame(to), runs, window, false);
  }
}
