#pragma once

#include "amasia/label.hpp"
#include "cuda/runtime/backend.hpp"

namespace amasia::cuda {

/// For frames that have no more words than a block has threads.
template <class T>
Pipeline label_small_frames(Runtime& runtime, const Label& label, BatchOf<T> size);

}  // namespace amasia::cuda
