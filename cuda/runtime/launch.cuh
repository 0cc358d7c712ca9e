#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "core/arithmetic.hpp"
#include "core/kernels/strips.hpp"
#include "cuda/runtime/backend.hpp"
#include "cuda/runtime/check.hpp"

namespace amasia::cuda {

inline constexpr int kWarp = 32;
inline constexpr unsigned kAllLanes = 0xFFFFFFFF;

/// An image as kernels see it. Sides fit an int; offsets may not.
template <class T>
struct Plane {
  T* data;
  unsigned pitch;  ///< in bytes, so that a row's address takes one instruction
  int rows;
  int cols;
  bool aligned;  ///< every row starts on a 16-byte boundary

  __device__ T* row(int y) const {
    using Byte = std::conditional_t<std::is_const_v<T>, const char, char>;
    return reinterpret_cast<T*>(reinterpret_cast<Byte*>(data) + std::size_t{static_cast<unsigned>(y)} * pitch);
  }
  __device__ T& operator()(int y, int x) const { return row(y)[x]; }
  __device__ T* nearest_row(int y) const { return row(max(min(y, rows - 1), 0)); }
  __device__ T& nearest(int y, int x) const { return nearest_row(y)[min(max(x, 0), cols - 1)]; }
  __device__ Plane<const T> for_reading() const { return {data, pitch, rows, cols, aligned}; }
  /// The same rows, from column x on.
  __device__ Plane from_column(int x) const { return {data + x, pitch, rows, cols - x, aligned}; }
  __device__ bool contains(int y, int x) const { return y >= 0 && y < rows && x >= 0 && x < cols; }
};

template <class T>
Plane<T> plane_of(const Surface& surface) {
  const ImageView<T> view = view_of<T>(surface);
  return {view.data, static_cast<unsigned>(surface.pitch), static_cast<int>(view.size.rows),
          static_cast<int>(view.size.cols), (reinterpret_cast<std::uintptr_t>(view.data) | surface.pitch) % 16 == 0};
}

struct Grid {
  unsigned blocks;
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

/// Whether the device's code for this kernel has the two calls below.
template <class Kernel>
bool can_overlap(const Runtime& runtime, Kernel kernel) {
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

/// How many blocks of a kernel the device runs at once.
template <class Kernel>
unsigned resident_blocks(const Runtime& runtime, Kernel kernel, int threads, std::size_t shared_bytes = 0) {
  static_cast<void>(runtime.stream());
  int each = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, threads, shared_bytes), "size a grid");
  return static_cast<unsigned>(each * runtime.info().compute_units);
}

// For one thread a pixel. The blocks are numbered in one dimension, since a grid's height stops at 65535.
inline constexpr int kTileCols = 32;
inline constexpr int kTileRows = 8;

inline Grid pixel_grid(Size size) {
  return {static_cast<unsigned>(ceil_div(size.cols, kTileCols) * ceil_div(size.rows, kTileRows)),
          {kTileCols, kTileRows}};
}

/// This thread's pixel in a pixel_grid(). It may lie outside the image.
__device__ inline Pixel own_pixel(int cols) {
  const unsigned across = ceil_div(cols, kTileCols);
  return {static_cast<int>(blockIdx.x / across * kTileRows + threadIdx.y),
          static_cast<int>(blockIdx.x % across * kTileCols + threadIdx.x)};
}

}  // namespace amasia::cuda
