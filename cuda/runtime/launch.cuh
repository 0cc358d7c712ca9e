#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "core/arithmetic.hpp"
#include "core/planning/strips.hpp"
#include "cuda/runtime/backend.hpp"
#include "cuda/runtime/check.hpp"
#include "cuda/runtime/planes.cuh"

namespace amasia::cuda {

inline constexpr int kWarp = 32;
inline constexpr unsigned kAllLanes = 0xFFFFFFFF;

/// The most threads that a multiprocessor holds. Launch bounds that ask for more do not compile.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000 || __CUDA_ARCH__ == 1030
inline constexpr int kResidentThreads = 2048;
#else
inline constexpr int kResidentThreads = 1024;  // at least
#endif

struct Grid {
  dim3 blocks;
  dim3 threads;
  std::size_t shared_bytes = 0;
};

inline Grid blocks_for(std::size_t threads, unsigned block) {
  return {static_cast<unsigned>(ceil_div<std::size_t>(threads, block)), block};
}

__device__ inline unsigned thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

template <class... Parameters, class... Arguments>
void launch_with(cudaLaunchAttribute attribute, const Runtime& runtime, void (*kernel)(Parameters...), Grid grid,
                 const Arguments&... arguments) {
  const cudaLaunchConfig_t config{grid.blocks,      grid.threads, grid.shared_bytes,
                                  runtime.stream(), &attribute,   attribute.id == cudaLaunchAttributeIgnore ? 0U : 1U};
  check(cudaLaunchKernelEx(&config, kernel, arguments...), "launch a kernel");
}

template <class... Parameters, class... Arguments>
void launch(const Runtime& runtime, void (*kernel)(Parameters...), Grid grid, const Arguments&... arguments) {
  launch_with({}, runtime, kernel, grid, arguments...);
}

// From Hopper on, a kernel's blocks can start while the kernel before it finishes, which hides the launch.

/// Whether the device's code for this kernel is Hopper's or later, and so has the two calls below.
template <class Kernel>
bool has_hopper_code(const Runtime& runtime, Kernel kernel) {
  static_cast<void>(runtime.stream());
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel), "describe a kernel");
  return attributes.ptxVersion >= 90;
}

/// The kernel must call wait_for_previous_kernel() before it uses anything that the previous one writes.
template <class... Parameters, class... Arguments>
void launch_early(bool overlap, const Runtime& runtime, void (*kernel)(Parameters...), Grid grid,
                  const Arguments&... arguments) {
  cudaLaunchAttribute early{};
  early.id = overlap ? cudaLaunchAttributeProgrammaticStreamSerialization : cudaLaunchAttributeIgnore;
  early.val.programmaticStreamSerializationAllowed = 1;
  launch_with(early, runtime, kernel, grid, arguments...);
}

__device__ inline void let_next_kernel_start() {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

__device__ inline void wait_for_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
}

__device__ inline void take_turn() {
  wait_for_previous_kernel();
  let_next_kernel_start();
}

/// The most shared memory that a block can be given.
inline std::size_t most_shared_bytes(const Runtime& runtime) {
  int bytes = 0;
  check(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, runtime.info().index),
        "describe a device");
  return static_cast<std::size_t>(bytes);
}

template <class Kernel>
void reserve_shared_bytes(const Runtime& runtime, Kernel kernel, std::size_t bytes) {
  static_cast<void>(runtime.stream());
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(bytes)),
        "reserve shared memory");
}

/// How many blocks of a kernel the device runs at once.
template <class Kernel>
unsigned resident_blocks(const Runtime& runtime, Kernel kernel, int threads, std::size_t shared_bytes = 0) {
  static_cast<void>(runtime.stream());
  int each = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, threads, shared_bytes), "size a grid");
  return static_cast<unsigned>(each * runtime.info().compute_units);
}

// For one thread a pixel.
inline constexpr int kTileCols = 32;
inline constexpr int kTileRows = 8;

/// A block for each tile of each frame. Where the grid's y or z cannot count that far, all are numbered along x.
inline Grid pixel_grid(BatchSize size) {
  constexpr unsigned kLongestSide = 65535;
  const dim3 tiles(ceil_div(size.frame.cols, kTileCols), ceil_div(size.frame.rows, kTileRows), size.frames);
  const unsigned count = checked_count(std::size_t{tiles.x} * tiles.y * tiles.z);
  return {std::max(tiles.y, tiles.z) <= kLongestSide ? tiles : dim3(count), {kTileCols, kTileRows}};
}

/// This thread's pixel in the pixel_grid() of a batch. It may lie outside the frame.
template <class T>
__device__ Pixel own_pixel(const Plane<T>& batch) {
  uint3 tile = blockIdx;
  if (const unsigned across = ceil_div(batch.cols, kTileCols); tile.x >= across) {
    const unsigned down = ceil_div(batch.rows, kTileRows);
    tile = {tile.x % across, tile.x / across % down, tile.x / across / down};
  }
  return {tile.z, static_cast<int>(tile.y * kTileRows + threadIdx.y),
          static_cast<int>(tile.x * kTileCols + threadIdx.x)};
}

}  // namespace amasia::cuda
