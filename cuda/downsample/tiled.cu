// For any factor and sigma. A block owns four output rows over 1024 input columns. Each thread blurs four columns
// downwards for all four rows at once, so that a loaded pixel serves several. The sums go through shared memory to the
// horizontal pass. Bound by the caches, since neighbouring blocks read the same rows.

#include "cuda/downsample/tiled.hpp"

#include "cuda/downsample/weights.cuh"
#include "cuda/runtime/windows.cuh"

namespace amasia::cuda {
namespace {

constexpr int kThreads = 256;
constexpr int kRows = 4;
constexpr int kSpan = 4 * kThreads;
constexpr int kMostInputRows = (kRows - 1) * 32 + 2 * kLargestRadius + 1;

/// One value for each of the block's output rows.
using Column = Chunk<float, kRows>;

template <class T, bool kAligned>
__device__ Array<float, 4> load_four(const Plane<const T>& in, int y, int x) {
  const auto words = Window<T, 0, sizeof(T), 0, kAligned, Border::undefined>(in, x).template load<1>(y)[0];
  if constexpr (std::is_same_v<T, float>) {
    return words;
  } else {
    // A byte under the exponent of 2^23 needs no conversion.
    const auto level = [&](int i) { return __uint_as_float(__byte_perm(words[0], 0x4B000000, 0x7440 + i)) - 0x1p23F; };
    return {level(0), level(1), level(2), level(3)};
  }
}

/// Spreads strided accesses over the banks.
__device__ int padded(int column) { return column + column / 8; }

template <class T, bool kAligned>
__global__ void __launch_bounds__(kThreads)
    downsample(Plane<const T> in, Plane<T> out, Strips tiles, const __grid_constant__ Weights blur) {
  __shared__ Column row_weights[kMostInputRows];
  __shared__ Column sums[kSpan + kSpan / 8];
  const auto [top, left] = tiles.corner(blockIdx.x);
  if (left >= out.cols) return;
  const int thread = static_cast<int>(threadIdx.x);
  const int taps = 2 * blur.radius + 1;
  const int input_rows = (kRows - 1) * blur.factor + taps;
  for (int i = thread; i < input_rows * kRows; i += kThreads) {
    const int tap = i / kRows - i % kRows * blur.factor;
    row_weights[i / kRows].values[i % kRows] = tap >= 0 && tap < taps ? blur.values[tap] : 0;
  }
  __syncthreads();

  const int first_col = max(left * blur.factor - blur.radius, 0) & -4;
  if (first_col + 4 * thread < in.cols) {
    Array<Column, 4> own{};
#pragma unroll 4
    for (int i = 0; i < input_rows; ++i) {
      const auto pixels = load_four<T, kAligned>(in, top * blur.factor - blur.radius + i, first_col + 4 * thread);
      const Column weights = row_weights[i];
#pragma unroll
      for (int j = 0; j < 4 * kRows; ++j)
        own[j / kRows].values[j % kRows] += weights.values[j % kRows] * pixels[j / kRows];
    }
#pragma unroll
    for (int i = 0; i < 4; ++i) sums[padded(4 * thread + i)] = own[i];
  }
  __syncthreads();

  for (int x = left + thread; x < min(left + tiles.cols, out.cols); x += kThreads) {
    Column total{};
    for (int tap = 0; tap < taps; ++tap) {
      const Column column = sums[padded(max(min(x * blur.factor - blur.radius + tap, in.cols - 1), 0) - first_col)];
#pragma unroll
      for (int row = 0; row < kRows; ++row) total.values[row] += blur.values[tap] * column.values[row];
    }
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
      if (top + row < out.rows) out(top + row, x) = blurred_sample<T>(total.values[row]);
    }
  }
}

}  // namespace

template <class T>
Pipeline tiled_downsample(Runtime& runtime, const Blur& blur, Size output) {
  const Strips tiles = cut_into_strips(output, (kSpan - 4 - 2 * blur.radius()) / blur.factor + 1, kRows);
  return {{"downsample", [&runtime, tiles, weights = Weights(blur)](const Operands& images) {
             const auto in = plane_of<const T>(images.input);
             launch(runtime, in.aligned ? downsample<T, true> : downsample<T, false>, {tiles.count, kThreads}, in,
                    plane_of<T>(images.output), tiles, weights);
           }}};
}

template Pipeline tiled_downsample<std::uint8_t>(Runtime&, const Blur&, Size);
template Pipeline tiled_downsample<float>(Runtime&, const Blur&, Size);

}  // namespace amasia::cuda
