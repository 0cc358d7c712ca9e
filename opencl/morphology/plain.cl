// A square's extreme is the extreme, down a column, of the extremes across its rows.

#include "core/shared/morphology_pass.h"

INLINE Sample extreme_along(global const Sample* in, Layout from, int y, int x, int dy, int dx, MorphologyPass pass) {
  Key least = ~0u;
  for (int offset = -pass.reach; offset <= pass.reach; ++offset)
    least = min(least, (Key)(key_of(in[nearest(from, y + offset * dy, x + offset * dx)]) ^ pass.flip));
  return sample_of(least ^ pass.flip);
}

kernel void across(global const Sample* in, Layout from, global Sample* out, Layout to, MorphologyPass pass) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (contains(from, y, x)) out[at(own_frame(to), y, x)] = extreme_along(in, own_frame(from), y, x, 0, 1, pass);
}

kernel void down(global const Sample* in, Layout from, global const Sample* original, Layout first, global Sample* out,
                 Layout to, MorphologyPass pass) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (!contains(from, y, x)) return;
  const Sample extreme = extreme_along(in, own_frame(from), y, x, 1, 0, pass);
  out[at(own_frame(to), y, x)] = MORPHOLOGY_RESULT(pass, extreme, original[at(own_frame(first), y, x)]);
}
