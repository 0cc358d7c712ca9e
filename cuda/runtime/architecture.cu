#include "cuda/runtime/backend.hpp"
#include "cuda/runtime/check.hpp"

namespace amasia::cuda {
namespace {

__global__ void any_kernel() {}

}  // namespace

std::string Runtime::usual_path() const {
  make_current();
  cudaFuncAttributes code{};
  check(cudaFuncGetAttributes(&code, any_kernel), "describe a kernel");
  return "compute_" + std::to_string(code.ptxVersion) + " code";
}

}  // namespace amasia::cuda
