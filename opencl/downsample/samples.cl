// 8-bit images have whole weights, so their sums are exact in floats too.
#if SAMPLE_IS_F32
INLINE float blurred_sample(float sum) { return sum; }
#elif SAMPLE_IS_U16
INLINE ushort blurred_sample(float sum) { return sum + 0.5f; }
#elif SAMPLE_IS_U8
INLINE uchar blurred_sample(float sum) { return ((int)sum + 32768) >> 16; }
#else
#error "downsampling cannot take this type"
#endif
