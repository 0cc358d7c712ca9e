#pragma once

#include <cuda_runtime_api.h>

namespace amasia::cuda {

/// Throws DeviceError unless `status` is success. `action` completes "CUDA could not ...".
void check(cudaError_t status, const char* action);

}  // namespace amasia::cuda
