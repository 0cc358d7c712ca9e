#pragma once

#include "amasia/histeq.hpp"
#include "openmp/runtime/backend.hpp"

namespace amasia::openmp {

Pipeline tuned_word_histogram(Runtime& runtime, const Histogram& histogram, BatchOf<std::uint16_t> size,
                              Workspace& workspace);

}  // namespace amasia::openmp
