// A work-item owns 16 bytes of a row in each plane, and shuffles their samples in its registers. Bound by the caches,
// or by memory.

#define EACH (4 / SAMPLE_BYTES)
#define PIXELS (4 * EACH)

// In the low bits, under whatever follows it in its word.
INLINE uint sample_in(const uint* words, int index) { return words[index / EACH] >> index % EACH * (32 / EACH); }

INLINE uint4 pack_part(const uint* samples) {
#define WORD(i) pack_samples(samples + (i) * EACH, EACH)
  return (uint4)(WORD(0), WORD(1), WORD(2), WORD(3));
}

INLINE void load_pixels(global const Sample* in, Layout from, Pixel corner, uint* words) {
  Window window;
  open_window(&window, in, frame_of(from, corner.frame), corner.x * CHANNELS, 0, 4 * CHANNELS, 0, EACH, ALIGNED);
  load_rows(&window, corner.y, 1, 1, words);
}

kernel void split(global const Sample* in, Layout from, global Sample* out, Layout to, Strips parts) {
  const Pixel corner = corner_of(parts, get_global_id(0));
  if (!contains(to, corner.y, corner.x)) return;
  uint words[4 * CHANNELS];
  load_pixels(in, from, corner, words);
#pragma unroll
  for (int c = 0; c < CHANNELS; ++c) {
    uint samples[PIXELS];
#pragma unroll
    for (int i = 0; i < PIXELS; ++i) samples[i] = sample_in(words, i * CHANNELS + c);
    *(global uint4*)(out + at(frame_of(to, corner.frame * CHANNELS + c), corner.y, corner.x)) = pack_part(samples);
  }
}

kernel void grey(global const Sample* in, Layout from, global Sample* out, Layout to, Strips parts) {
  const Pixel corner = corner_of(parts, get_global_id(0));
  if (!contains(to, corner.y, corner.x)) return;
  uint words[4 * CHANNELS];
  load_pixels(in, from, corner, words);
  uint samples[PIXELS];
#pragma unroll
  for (int i = 0; i < PIXELS; ++i) {
    Sample pixel[CHANNELS];
#pragma unroll
    for (int c = 0; c < CHANNELS; ++c) {
      const uint sample = sample_in(words, i * CHANNELS + c);
      pixel[c] = SAMPLE_IS_F32 ? as_float(sample) : sample << (32 - 32 / EACH) >> (32 - 32 / EACH);
    }
    samples[i] = SAMPLE_IS_F32 ? as_uint((float)grey_of(pixel)) : (uint)grey_of(pixel);
  }
  store_pixels(out, frame_of(to, corner.frame), corner.y, corner.x, pack_part(samples), 4, EACH, ALIGNED, true);
}

// 32 work-items own a piece of a row. They swap their parts in local memory, so that each store fills whole sectors.
kernel void merge(global const Sample* in, Layout from, global Sample* out, Layout to, Strips pieces) {
  local uint4 merged[GROUP * CHANNELS];
  const Pixel corner = corner_of(pieces, get_global_id(0) / TILE_COLS);
  const int lane = get_local_id(0) % TILE_COLS;
  local uint4* own = merged + (get_local_id(0) - lane) * CHANNELS;
  if (contains(from, corner.y, corner.x + lane * PIXELS)) {
    uint words[4 * CHANNELS];
#pragma unroll
    for (int c = 0; c < CHANNELS; ++c) {
      const ulong first = at(frame_of(from, corner.frame * CHANNELS + c), corner.y, corner.x + lane * PIXELS);
      load_words((global const uchar*)(in + first), 4, words + 4 * c);
    }
#pragma unroll
    for (int part = 0; part < CHANNELS; ++part) {
      uint samples[PIXELS];
#pragma unroll
      for (int i = 0; i < PIXELS; ++i) {
        const int sample = part * PIXELS + i;
        samples[i] = sample_in(words + sample % CHANNELS * 4, sample / CHANNELS);
      }
      own[lane * CHANNELS + part] = pack_part(samples);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (!contains(from, corner.y, corner.x)) return;
#pragma unroll
  for (int c = 0; c < CHANNELS; ++c) {
    const int part = c * TILE_COLS + lane;
    const int x = corner.x * CHANNELS + part * PIXELS;
    store_pixels(out, frame_of(to, corner.frame), corner.y, x, own[part], 4, EACH, ALIGNED, x < to.cols);
  }
}
