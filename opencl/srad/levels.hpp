#pragma once

#include "amasia/srad.hpp"
#include "opencl/runtime/backend.hpp"

namespace amasia::opencl {

/// Puts extraction and compression around `iterate`, which starts from J in the output image and alternates between
/// that and `spare`. `program` includes srad/common.cl.
inline Pipeline between_extract_and_compress(const Program& program, const Srad& srad, const OwnedSurface& spare,
                                             Stage iterate) {
  const Range pixels = pixels_of(spare.surface.size);
  const auto extract = [=, kernel = program.kernel("extract")](const Operands& images) {
    kernel(pixels, images.input, images.output);
  };
  const auto compress = [=, kernel = program.kernel("compress")](const Operands& images) {
    kernel(pixels, srad.iterations % 2 == 0 ? images.output : spare.surface, images.output);
  };
  return {{"extract", extract}, std::move(iterate), {"compress", compress}};
}

}  // namespace amasia::opencl
