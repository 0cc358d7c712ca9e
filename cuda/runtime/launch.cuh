#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "core/arithmetic.hpp"
#include "cuda/runtime/backend.hpp"
#include "cuda/runtime/check.hpp"

namespace amasia::cuda {

inline constexpr int kWarp = 32;
inline constexpr unsigned kAllLanes = 0xFFFFFFFF;

/// An image as kernels see it. Sides fit an int; offsets may not.
template <class T>
struct Plane {
  T* data;
  std::size_t stride;
  int rows;
  int cols;
  bool aligned;  ///< every row starts on a 16-byte boundary

  __device__ T* row(int y) const { return data + y * stride; }
  __device__ T& operator()(int y, int x) const { return row(y)[x]; }
  __device__ T* nearest_row(int y) const { return row(min(max(y, 0), rows - 1)); }
  __device__ T& nearest(int y, int x) const { return nearest_row(y)[min(max(x, 0), cols - 1)]; }
  __device__ bool contains(int y, int x) const { return y >= 0 && y < rows && x >= 0 && x < cols; }
};

template <class T>
Plane<T> plane_of(const Surface& surface) {
  const ImageView<T> view = view_of<T>(surface);
  return {view.data, view.stride, static_cast<int>(view.size.rows), static_cast<int>(view.size.cols),
          (reinterpret_cast<std::uintptr_t>(view.data) | surface.pitch) % 16 == 0};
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

/// How many blocks of a kernel the device runs at once.
template <class Kernel>
unsigned resident_blocks(const Runtime& runtime, Kernel kernel, int threads, std::size_t shared_bytes = 0) {
  static_cast<void>(runtime.stream());
  int each = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, threads, shared_bytes), "size a grid");
  return static_cast<unsigned>(each * runtime.info().compute_units);
}

struct Pixel {
  int y;
  int x;
};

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

/// An image cut into strips of `cols` by `rows` pixels, one for a thread, numbered along the rows.
struct Strips {
  int cols;
  int rows;
  unsigned across;
  unsigned count;

  /// The strip's first pixel. Its column may lie outside the image.
  __device__ Pixel corner(unsigned strip) const {
    return {static_cast<int>(strip / across) * rows, static_cast<int>(strip % across) * cols};
  }
};

inline Strips cut_into_strips(Size size, int cols, int rows) {
  std::size_t across = ceil_div(size.cols, cols);
  if (across > kWarp) across = round_up(across, 8);  // so that each warp starts on a cache line
  return {cols, rows, static_cast<unsigned>(across), static_cast<unsigned>(across * ceil_div(size.rows, rows))};
}

}  // namespace amasia::cuda
