#pragma once

#include "amasia/histeq.hpp"
#include "cuda/runtime/backend.hpp"

namespace amasia::cuda {

Pipeline tuned_word_histogram(Runtime& runtime, const Histogram& histogram, BatchOf<std::uint16_t> size,
                              Workspace& workspace);

}  // namespace amasia::cuda
