#pragma once

#include "amasia/histeq.hpp"
#include "opencl/runtime/backend.hpp"

namespace amasia::opencl {

Pipeline plain_word_histogram(Runtime& runtime, const Histogram& histogram, BatchOf<std::uint16_t> size);
Pipeline tuned_word_histogram(Runtime& runtime, const Histogram& histogram, BatchOf<std::uint16_t> size,
                              Workspace& workspace);

}  // namespace amasia::opencl
