// See grey_of() in common/core/kernels/colour_math.hpp.
INLINE Sample grey_of(const Sample* pixel) {
#if CHANNELS < 3
  return pixel[0];
#elif SAMPLE_IS_F32
  return 0.299f * pixel[0] + 0.587f * pixel[1] + 0.114f * pixel[2];
#else
  return (299u * pixel[0] + 587u * pixel[1] + 114u * pixel[2] + 500) / 1000;
#endif
}

// What each operation does with the pixel in row y and column x of a frame.

INLINE void split_pixel(global const Sample* in, Layout from, global Sample* out, Layout to, uint frame, int y, int x) {
  for (int c = 0; c < CHANNELS; ++c)
    out[at(frame_of(to, frame * CHANNELS + c), y, 0) + x] =
        in[at(frame_of(from, frame), y, 0) + (long)x * CHANNELS + c];
}

INLINE void merge_pixel(global const Sample* in, Layout from, global Sample* out, Layout to, uint frame, int y, int x) {
  for (int c = 0; c < CHANNELS; ++c)
    out[at(frame_of(to, frame), y, 0) + (long)x * CHANNELS + c] =
        in[at(frame_of(from, frame * CHANNELS + c), y, 0) + x];
}

INLINE void grey_pixel(global const Sample* in, Layout from, global Sample* out, Layout to, uint frame, int y, int x) {
  Sample pixel[CHANNELS];
  for (int c = 0; c < CHANNELS; ++c) pixel[c] = in[at(frame_of(from, frame), y, 0) + (long)x * CHANNELS + c];
  out[at(frame_of(to, frame), y, 0) + x] = grey_of(pixel);
}
