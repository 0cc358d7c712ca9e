#pragma once

#include "amasia/colour.hpp"

namespace amasia {

inline constexpr int kMostChannels = 4;

/// The pixels of an image whose columns count samples. Throws InputError unless the channels fill its rows.
Size pixels_of(Size samples, int channels);

// Each backend's colour folder has these two for 8-bit, 16-bit and float samples. They are no operations of their
// own, and their size is that of the frames in pixels. Channel c of frame f is plane f * channels + c, and the planes'
// rows are aligned.

struct SplitChannels {
  int channels;
};
struct MergeChannels {
  int channels;
};

}  // namespace amasia
