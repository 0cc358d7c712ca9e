// A backend provides coefficient(), and core/shared/srad_tiles.h.

// NOLINTBEGIN(modernize-*): it is OpenCL C too

/// What a pixel takes from its northern and western neighbours, c (neighbour - pixel), those neighbours lose. This is
/// for the row `here` of a strip. `sideways` is the gain from the west, less the loss to the east.
GROUP_FUNCTION void find_fluxes(const float* above, const float* here, const float* below, Diffusion diffusion,
                                float* north, float* sideways) {
  SHARED_UNROLL
  for (int i = 0; i <= SRAD_STRIP_COLS; ++i) {
    const float centre = here[i + 1];
    const float c = coefficient(diffusion, centre, above[i + 1], below[i + 1], here[i], here[i + 2]);
    if (i > 0) sideways[i - 1] -= c * (here[i] - centre);
    if (i < SRAD_STRIP_COLS) north[i] = c * (above[i + 1] - centre), sideways[i] = c * (here[i] - centre);
  }
}

// NOLINTEND(modernize-*)
