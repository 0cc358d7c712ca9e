// What both variants use. From and To are the sample types.

#include "core/shared/level_window.h"

#if !TO_IS_U8 && !TO_IS_U16 && !TO_IS_F32
#error "convert cannot give this type"
#endif

#define WHITE (TO_IS_U16 ? 65535.0f : 255.0f)

// A kernel's last parameters, and the window that they give a frame. Otsu's mask is a window that is one level wide.
#ifdef IS_MASK
#define WINDOWS global const From *levels, Layout each
#define WINDOW_OF(frame) ((LevelWindow){levels[frame_of(each, frame).offset], 255, 0})
#else
#define WINDOWS LevelWindow window_of_all
#define WINDOW_OF(frame) window_of_all
#endif

// These take floats or their vectors.
#define LEVEL_OF(value, window) (((value) - (window).origin) * (window).scale - (window).remainder)
// Truncating this rounds half up. NaN gives 0.
#define BEFORE_TRUNCATION(level) (((level) > 0 ? ((level) < WHITE ? (level) : WHITE) : 0) + 0.49999997f)

INLINE To converted(From value, LevelWindow window) {
  const float level = LEVEL_OF((float)value, window);
  return TO_IS_F32 ? level : (int)BEFORE_TRUNCATION(level);
}
