// What both variants use. From and To are the sample types, of FROM_BYTES and TO_BYTES.

// It matches Window in common/core/kernels/convert_math.hpp, which describes it.
typedef struct {
  float origin, scale, remainder;
} LevelWindow;

// These take floats or their vectors.
#define LEVEL_OF(value, window) (((value) - (window).origin) * (window).scale - (window).remainder)
// Truncating this rounds half up. NaN gives 0.
#define BEFORE_TRUNCATION(level) (((level) > 0 ? ((level) < 255 ? (level) : 255) : 0) + 0.49999997f)

INLINE To converted(From value, LevelWindow window) {
  const float level = LEVEL_OF((float)value, window);
  return TO_BYTES == 1 ? (int)BEFORE_TRUNCATION(level) : level;
}
