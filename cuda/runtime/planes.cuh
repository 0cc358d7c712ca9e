#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "cuda/runtime/driver.hpp"

namespace amasia::cuda {

/// A frame as kernels see it, and the way to the others in its batch. Sides fit an int; offsets may not.
template <class T>
struct Plane {
  T* data;
  unsigned pitch;  ///< in bytes, so that a row's address takes one instruction
  int rows;
  int cols;
  bool aligned;  ///< see is_aligned()
  std::size_t frame_pitch;
  // The addresses of the batch's first pixel, and after its last.
  std::uintptr_t begin;
  std::uintptr_t end;

  __device__ T* row(int y) const { return moved(std::size_t{static_cast<unsigned>(y)} * pitch); }
  __device__ T& operator()(int y, int x) const { return row(y)[x]; }
  __device__ T* nearest_row(int y) const { return row(max(min(y, rows - 1), 0)); }
  __device__ T& nearest(int y, int x) const { return nearest_row(y)[min(max(x, 0), cols - 1)]; }
  __device__ bool contains(int y, int x) const { return y >= 0 && y < rows && x >= 0 && x < cols; }

  __device__ Plane frame(unsigned index) const {
    return {moved(index * frame_pitch), pitch, rows, cols, aligned, frame_pitch, begin, end};
  }
  /// The same rows, from column x on.
  __device__ Plane from_column(int x) const {
    return {data + x, pitch, rows, cols - x, aligned, frame_pitch, begin, end};
  }
  __device__ Plane<const T> for_reading() const { return {data, pitch, rows, cols, aligned, frame_pitch, begin, end}; }

 private:
  __device__ T* moved(std::size_t bytes) const {
    using Byte = std::conditional_t<std::is_const_v<T>, const char, char>;
    return reinterpret_cast<T*>(reinterpret_cast<Byte*>(data) + bytes);
  }
};

template <class T>
Plane<T> plane_of(const Surface& surface) {
  const ImageView<T> view = view_of<T>(surface);
  const auto begin = reinterpret_cast<std::uintptr_t>(view.data);
  return {view.data,
          static_cast<unsigned>(surface.pitch),
          static_cast<int>(view.size.rows),
          static_cast<int>(view.size.cols),
          is_aligned(surface),
          surface.frame_pitch,
          begin,
          begin + surface.span_bytes()};
}

}  // namespace amasia::cuda
