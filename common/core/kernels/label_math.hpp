// Runs of foreground pixels, in words of bits. Column 0 is the lowest bit.

#pragma once

namespace amasia {

/// The first pixel of each run. `before` is 1 if the pixel to the left of the word belongs to its first run.
template <class Word>
constexpr Word run_starts(Word pixels, Word before = 0) {
  return pixels & ~(pixels << 1 | before);
}

/// One bit for each pair of runs that touch, from two rows: the place where the later of the two starts. So on each
/// row, the run in question is the last that starts there or earlier.
template <class Word>
constexpr Word run_contacts(Word here, Word above, bool at_corners, Word before_here = 0, Word before_above = 0) {
  const auto reach = [=](Word pixels, Word before) { return at_corners ? pixels | pixels << 1 | before : pixels; };
  return (run_starts(here, before_here) & reach(above, before_above)) |
         (run_starts(above, before_above) & reach(here, before_here));
}

}  // namespace amasia
