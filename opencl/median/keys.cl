// Unsigned integers that sort as the median sorts the samples.

#include "core/shared/order.h"

#define KEY_BITS (8 * SAMPLE_BYTES)

#if SAMPLE_IS_F32
INLINE uint key_of(Sample sample) { return key_of_float(as_uint(sample)); }
INLINE Sample sample_of(uint key) { return as_float(float_of_key(key)); }
#else
INLINE uint key_of(Sample sample) { return sample; }
INLINE Sample sample_of(uint key) { return key; }
#endif
