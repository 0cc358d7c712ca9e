// IS_FLOAT chooses the sample type. 8-bit images have whole weights, so their sums are exact in floats too.

#if IS_FLOAT
#define Sample float
INLINE float blurred_sample(float sum) { return sum; }
#else
#define Sample uchar
INLINE uchar blurred_sample(float sum) { return ((int)sum + 32768) >> 16; }
#endif
