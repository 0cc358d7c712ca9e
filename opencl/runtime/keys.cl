// Unsigned integers that sort as the median and morphology sort the samples. On a CPU, Keys is a vector of them.

#include "core/shared/order.h"

#define KEY_BITS (8 * SAMPLE_BYTES)

#if SAMPLE_IS_F32
#define Key uint
#define keys_of(samples) KEY_OF_FLOAT(as_uint16(samples))
#define samples_of(keys) as_float16(FLOAT_OF_KEY(keys))
INLINE uint key_of(Sample sample) { return key_of_float(as_uint(sample)); }
INLINE Sample sample_of(uint key) { return as_float(float_of_key(key)); }
#else
#define Key Sample
#define keys_of(samples) (samples)
#define samples_of(keys) (keys)
INLINE uint key_of(Sample sample) { return sample; }
INLINE Sample sample_of(uint key) { return key; }
#endif

typedef GLUE(Key, 16) Keys;
