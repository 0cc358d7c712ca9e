#pragma once

#include "amasia/srad.hpp"
#include "cuda/runtime/backend.hpp"

namespace amasia::cuda {

/// Puts extraction and compression around `iterate`, which starts from J in the output image and alternates between
/// that and `spare`.
Pipeline between_extract_and_compress(Runtime& runtime, const Srad& srad, const ImagePiece& spare, Stage iterate,
                                      Workspace& workspace);

}  // namespace amasia::cuda
