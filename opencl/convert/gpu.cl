// A group takes one round of chunks (see chunks.cl). A GPU converts between integers and floats at an eighth of its
// usual speed, which 8-bit pixels would outrun, so they enter and leave the floats by way of their bits. Bound by
// memory.

INLINE float value_at(const uint* words, int i) {
#if FROM_IS_I16
  return whole_to_float(words[i / 2] ^ 0x80008000, select_half_as_float(i % 2)) - 32768;
#else
  return float_at(words, i, 4 / FROM_BYTES);
#endif
}

// The result is in the low bits.
INLINE uint rounded(float level) {
#if HAS_PTX
  float whole;
  asm("add.rm.f32 %0, %1, 0f4B000000;" : "=f"(whole) : "f"(fmin(fmax(level, 0), WHITE) + 0.49999997f));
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
    uint samples[PIXELS];
#pragma unroll
    for (int j = 0; j < PIXELS; ++j) {
      const float level = LEVEL_OF(value_at(words + 4 * i, j), window);
      samples[j] = TO_IS_F32 ? as_uint(level) : rounded(level);
    }
    uint results[4];
#pragma unroll
    for (int j = 0; j < PIXELS * TO_BYTES / 4; ++j) results[j] = pack_samples(samples + 4 / TO_BYTES * j, 4 / TO_BYTES);
    store_chunk(out, to, &chunks[i], 4 / TO_BYTES, results);
  }
}

kernel void convert(global const From* in, Layout from, global To* out, Layout to, Runs runs, WINDOWS) {
  const LevelWindow window = WINDOW_OF(own_frame_index());
  if (is_inner_round(runs, get_group_id(0))) {
    convert_round(in, own_frame(from), out, own_frame(to), runs, window, true);
  } else {
    convert_round(in, own_frame(from), out, own_frame(to), runs, window, false);
  }
}
