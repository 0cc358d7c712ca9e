#pragma once

#include <optional>

#include "cuda/runtime/backend.hpp"

namespace amasia::cuda {

/// Puts extraction and compression around `iterate`, which starts from J in the output image. It leaves J in `result`,
/// or else in that image.
Pipeline between_extract_and_compress(Runtime& runtime, BatchSize size, const std::optional<ImagePiece>& result,
                                      Stage iterate, Workspace& workspace);

}  // namespace amasia::cuda
