#include "cuda/runtime/launch.cuh"

namespace amasia::cuda {
namespace {

__global__ void read_words(uint4* words) {
  const uint4 word = words[thread_index()];
  // The buffer repeats one byte, so this never holds. The compiler cannot know that, and keeps the load.
  if ((word.x ^ word.y) != (word.z ^ word.w)) words->x = word.x;
}

}  // namespace

void Runtime::read(void* memory, std::size_t bytes) {
  launch(*this, read_words, blocks_for(bytes / sizeof(uint4), 256), static_cast<uint4*>(memory));
}

std::string Runtime::usual_path() const {
  make_current();
  cudaFuncAttributes code{};
  check(cudaFuncGetAttributes(&code, read_words), "describe a kernel");
  return "compute_" + std::to_string(code.ptxVersion) + " code";
}

}  // namespace amasia::cuda
