// For 16-bit and float images, at any factor and sigma. A block owns eight output rows over a few hundred input
// columns. Each thread blurs four columns downwards for all eight rows at once, so that a loaded pixel serves several.
// The sums go through shared memory to the horizontal pass. Bound by the caches, since neighbouring blocks read the
// same rows.

#include "cuda/downsample/paths.hpp"
#include "cuda/downsample/weights.cuh"
#include "cuda/runtime/windows.cuh"

namespace amasia::cuda {
namespace {

constexpr int kRows = kTiledRows;
constexpr int kBatch = 4;

/// One value for each of four output rows.
using Four = Chunk<float, 4>;
constexpr int kFours = kRows / 4;
using Column = Array<Four, kFours>;

__device__ void add_scaled(Four& sum, const Four& values, float scale) {
#pragma unroll
  for (int i = 0; i < 4; ++i) sum.values[i] += values.values[i] * scale;
}

template <class T, bool kAligned>
__device__ Array<Column, 4> blur_down(const Plane<const T>& in, int top, int x, const Column* row_weights, int rows) {
  const Window<T, 0, sizeof(T), 0, kAligned, Border::undefined> window(in, x);
  Array<Column, 4> sums{};
  for (int row = 0; row < rows; row += kBatch) {
    const auto pixels = window.template load<kBatch>(top + row);
#pragma unroll
    for (int i = 0; i < kBatch; ++i) {
      const Column weights = row_weights[row + i];
#pragma unroll
      for (int j = 0; j < 4 * kFours; ++j)
        add_scaled(sums[j / kFours][j % kFours], weights[j % kFours], float_at<T>(pixels[i], j / kFours));
    }
  }
  return sums;
}

template <class T, bool kAligned>
__global__ void __launch_bounds__(kMostTileThreads)
    downsample(Plane<const T> in, Plane<T> out, Strips tiles, const __grid_constant__ Weights blur) {
  extern __shared__ Column row_weights[];
  const auto [frame, top, left] = corner_of(tiles, blockIdx.x);
  if (left >= out.cols) return;
  const int thread = static_cast<int>(threadIdx.x);
  const int threads = static_cast<int>(blockDim.x);
  const int taps = 2 * blur.radius + 1;
  const int rows = tile_input_rows(blur.factor, blur.radius);
  const auto sums = [&](int four, int column) -> Four& {
    return row_weights[rows].data()[four * padded(4 * threads) + padded(column)];
  };
  for (int i = thread; i < rows * kRows; i += threads) {
    const int tap = i / kRows - i % kRows * blur.factor;
    row_weights[i / kRows][i % kRows / 4].values[i % 4] = tap >= 0 && tap < taps ? blur.values[tap] : 0;
  }
  __syncthreads();

  const int first_col = max(left * blur.factor - blur.radius, 0) & -4;
  if (first_col + 4 * thread < in.cols) {
    const auto own = blur_down<T, kAligned>(in.frame(frame), top * blur.factor - blur.radius, first_col + 4 * thread,
                                            row_weights, rows);
#pragma unroll
    for (int i = 0; i < 4 * kFours; ++i) sums(i % kFours, 4 * thread + i / kFours) = own[i / kFours][i % kFours];
  }
  __syncthreads();

  for (int x = left + thread; x < min(left + tiles.cols, out.cols); x += threads) {
    Column total{};
    for (int tap = 0; tap < taps; ++tap) {
      const int column = max(min(x * blur.factor - blur.radius + tap, in.cols - 1), 0) - first_col;
#pragma unroll
      for (int four = 0; four < kFours; ++four) add_scaled(total[four], sums(four, column), blur.values[tap]);
    }
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
      if (top + row < out.rows) out.frame(frame)(top + row, x) = blurred_sample<T>(total[row / 4].values[row % 4]);
    }
  }
}

}  // namespace

template <class T>
Pipeline tiled_downsample(Runtime& runtime, const Blur& blur, BatchSize output) {
  constexpr std::size_t kSharedBytes = 48 << 10;
  const TileShape shape(blur, output.frame.cols, kSharedBytes);
  const Strips tiles = cut_into_strips(output, shape.outputs, kRows);
  const Grid grid{tiles.count, static_cast<unsigned>(shape.threads), tile_bytes(blur, shape.threads)};
  return {{"downsample", [&runtime, tiles, grid, weights = Weights(blur)](const Operands& images) {
             const auto in = plane_of<const T>(images.input());
             launch(runtime, in.aligned ? downsample<T, true> : downsample<T, false>, grid, in,
                    plane_of<T>(images.output()), tiles, weights);
           }}};
}

template Pipeline tiled_downsample<std::uint16_t>(Runtime&, const Blur&, BatchSize);
template Pipeline tiled_downsample<float>(Runtime&, const Blur&, BatchSize);

}  // namespace amasia::cuda
