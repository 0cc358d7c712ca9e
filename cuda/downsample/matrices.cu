// For 8-bit images, at any factor and sigma. Both passes are products with banded matrices of weights, on the tensor
// cores (see core/planning/blur_matrices.hpp), so a tap costs almost nothing. A warp owns 16 output columns and streams
// down the input. The sums that the next tile shares wait in shared memory, each in the lane that made it, so there is
// no barrier. Bound by the L1 cache.

#include "core/planning/blur_matrices.hpp"
#include "cuda/downsample/paths.hpp"
#include "cuda/runtime/windows.cuh"

namespace amasia::cuda {
namespace {

constexpr int kThreads = 128;
constexpr int kBlocks = 5;  // on a multiprocessor
constexpr int kSide = MATRIX_SIDE;

using Sums = Array<std::uint32_t, 4>;

/// Adds the product of 16x32 weights and 32x8 bytes.
__device__ void add_product(Sums& sums, uint4 weights, std::uint32_t first, std::uint32_t second) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
      : "r"(weights.x), "r"(weights.y), "r"(weights.z), "r"(weights.w), "r"(first), "r"(second));
#else
  const auto add_quarter = [&](int at, std::uint32_t left, std::uint32_t right) {
    asm("mma.sync.aligned.m8n8k16.row.col.s32.u8.u8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
        : "+r"(sums[at]), "+r"(sums[at + 1])
        : "r"(left), "r"(right));
  };
  add_quarter(0, weights.x, first);
  add_quarter(2, weights.y, first);
  add_quarter(0, weights.z, second);
  add_quarter(2, weights.w, second);
#endif
}

/// The 16-bit horizontal sums of 32 rows, split into bytes. Each half has x and y for eight columns, and z and w for
/// the other eight.
struct Block {
  uint4 low, high;
};

__device__ Block block_of(const Array<Sums, 4>& sums) {
  const auto bytes = [&](int rows, int at, unsigned selector) {
    const auto pair = [&](int i) { return __byte_perm(sums[i][at], sums[i][at + 1], select_interleaved(0)); };
    return __byte_perm(pair(rows), pair(rows + 1), selector);
  };
  const auto half = [&](unsigned selector) {
    return uint4{bytes(0, 0, selector), bytes(2, 0, selector), bytes(0, 2, selector), bytes(2, 2, selector)};
  };
  return {half(select_low_halves()), half(select_high_halves())};
}

/// Four rows, eight apart, of 16 pixels from a column that may lie outside the frame.
template <bool kAligned>
__device__ auto load_pixels(const Plane<const std::uint8_t>& in, int y, int x) {
  const Window<std::uint8_t, 0, 4, 0, kAligned> window(in, max(min(x, (in.cols - 1) & -16), 0));
  auto rows = window.template load<4>(y, 8);
  if (x < 0 || x >= in.cols) {
#pragma unroll
    for (auto& row : rows) {
      const std::uint32_t edge = __byte_perm(row[0], row[3], x < 0 ? select_repeated(0) : select_repeated(7));
      row = {edge, edge, edge, edge};
    }
  }
  return rows;
}

template <bool kAligned>
__device__ Block blur_across(const Plane<const std::uint8_t>& in, int top, int left, int steps, const uint4* weights) {
  const int lane = static_cast<int>(threadIdx.x % kWarp);
  Array<Sums, 4> sums{};
  for (int step = 0; step < steps; ++step, weights += 2 * kWarp) {
    const auto rows = load_pixels<kAligned>(in, top + lane / 4, left + step * MATRIX_STEP_COLS + lane % 4 * 16);
    const uint4 first = __ldg(weights);
    const uint4 second = __ldg(weights + kWarp);
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      add_product(sums[i], first, rows[i][0], rows[i][1]);
      add_product(sums[i], second, rows[i][2], rows[i][3]);
    }
  }
  return block_of(sums);
}

/// The vertical sums of a tile. Each half has a lane's first two columns, and then its other two.
struct Tile {
  Array<Sums, 2> low{}, high{};

  __device__ void add(uint4 weights, const Block& block) {
    add_product(low[0], weights, block.low.x, block.low.y);
    add_product(low[1], weights, block.low.z, block.low.w);
    add_product(high[0], weights, block.high.x, block.high.y);
    add_product(high[1], weights, block.high.z, block.high.w);
  }

  /// A lane has two rows, eight apart.
  [[nodiscard]] __device__ std::uint32_t pixels(int row, int gain) const {
    const auto level = [&](int i) {
      return (high[i / 2][2 * row + i % 2] * 256 + low[i / 2][2 * row + i % 2]) * gain + 32768;
    };
    return pack_bytes<2>(level(0), level(1), level(2), level(3));
  }
};

__device__ void store_four(const Plane<std::uint8_t>& out, int y, int x, std::uint32_t pixels) {
  if (y >= out.rows) return;
  std::uint8_t* to = out.row(y) + x;
  if (x + 4 > out.cols) {
#pragma unroll 1
    for (int left = out.cols - x; left > 0; --left, pixels >>= 8) *to++ = pixels;
  } else if (misalignment(to, 4) == 0) {
    *reinterpret_cast<std::uint32_t*>(to) = pixels;
  } else {
    const unsigned odd = misalignment(to, 2);
    *reinterpret_cast<std::uint16_t*>(to + odd) = pixels >> 8 * odd;
    if (odd == 0) *reinterpret_cast<std::uint16_t*>(to + 2) = pixels >> 16;
    if (odd == 1) to[0] = pixels, to[3] = pixels >> 24;
  }
}

__device__ void store_tile(const Plane<std::uint8_t>& out, int top, int left, const Tile& tile, int gain) {
  const int lane = static_cast<int>(threadIdx.x % kWarp);
#pragma unroll
  for (int row = 0; row < 2; ++row)
    store_four(out, top + 8 * row + lane / 4, left + lane % 4 * 4, tile.pixels(row, gain));
}

template <bool kAligned>
__global__ void __launch_bounds__(kThreads, kBlocks)
    downsample(Plane<const std::uint8_t> inputs, Plane<std::uint8_t> outputs, Strips strips, MatrixShape shape,
               const uint4* matrices) {
  extern __shared__ uint4 kept_halves[];
  const auto [frame, top, left] = corner_of(strips, blockIdx.x * (kThreads / kWarp) + threadIdx.x / kWarp);
  if (!outputs.contains(top, left)) return;
  const auto in = inputs.frame(frame);
  const auto out = outputs.frame(frame);
  const int lane = static_cast<int>(threadIdx.x % kWarp);
  const uint4* weights = matrices + lane;

  int made = 0;
  for (int y = top; y < min(top + strips.rows, out.rows); y += kSide) {
    const int half_blocks = (y - top) / kSide * shape.factor;
    const uint4* down = weights + (2 * shape.steps + half_blocks % 2 * shape.blocks) * kWarp;
    Tile tile;
    for (int block = half_blocks / 2; block < half_blocks / 2 + shape.blocks; ++block, down += kWarp) {
      uint4* kept = kept_halves + (block & (shape.kept - 1)) * 2 * kThreads + threadIdx.x;
      Block sums;
      if (block < made) {
        sums = {kept[0], kept[kThreads]};
      } else {
        const int first_row = top * shape.factor - shape.radius + block * MATRIX_BLOCK_ROWS;
        sums = blur_across<kAligned>(in, first_row, left * shape.factor - shape.margin, shape.steps, weights);
        kept[0] = sums.low;
        kept[kThreads] = sums.high;
        made = block + 1;
      }
      tile.add(__ldg(down), sums);
    }
    store_tile(out, y, left, tile, shape.gain);
  }
}

/// A warp takes a frame in eight products. Bound by memory.
template <bool kAligned>
__global__ void __launch_bounds__(kThreads)
    downsample_frames(Plane<const std::uint8_t> in, Plane<std::uint8_t> out, unsigned frames, const uint4* matrices) {
  const unsigned frame = blockIdx.x * (kThreads / kWarp) + threadIdx.x / kWarp;
  if (frame >= frames) return;
  const int lane = static_cast<int>(threadIdx.x % kWarp);
  // What lies outside the frame has no weight.
  const Window<std::uint8_t, 0, 2, 0, kAligned, Border::undefined> window(in.frame(frame),
                                                                          min(lane % 4 * 8, (in.cols - 1) & -8));
  const auto rows = window.template load<4>(lane / 4, 8);
  const uint4 across = __ldg(matrices + lane);
  Array<Sums, 4> sums{};
#pragma unroll
  for (int i = 0; i < 4; ++i) add_product(sums[i], across, rows[i][0], rows[i][1]);
  Tile tile;
  tile.add(__ldg(matrices + kWarp + lane), block_of(sums));
  store_tile(out.frame(frame), 0, 0, tile, 1);
}

}  // namespace

Pipeline whole_frame_downsample(Runtime& runtime, const std::vector<std::uint8_t>& weights, std::size_t frames,
                                Workspace& workspace) {
  return {{"downsample", [=, &runtime, matrices = workspace.constants(weights)](const Operands& images) {
             const auto in = plane_of<const std::uint8_t>(images.input());
             launch(runtime, in.aligned ? downsample_frames<true> : downsample_frames<false>,
                    blocks_for(frames * kWarp, kThreads), in, plane_of<std::uint8_t>(images.output()),
                    static_cast<unsigned>(frames), reinterpret_cast<const uint4*>(matrices.get()));
           }}};
}

Pipeline matrix_downsample(Runtime& runtime, const Blur& blur, BatchSize output, Workspace& workspace) {
  const MatrixShape shape = matrix_shape(blur);
  const Piece matrices = workspace.constants(weight_matrices(blur));
  const std::size_t shared_bytes = shape.kept * sizeof(Block) * kThreads;
  const unsigned warps = resident_blocks(runtime, downsample<true>, kThreads, shared_bytes) * (kThreads / kWarp);
  const Strips strips =
      quickest_strips(output, {.cols = kSide, .warm_up = warm_up_of(shape), .multiple = kSide}, warps);
  const Grid grid{ceil_div(strips.count, kThreads / kWarp), kThreads, shared_bytes};
  return {{"downsample", [=, &runtime](const Operands& images) {
             const auto in = plane_of<const std::uint8_t>(images.input());
             launch(runtime, in.aligned ? downsample<true> : downsample<false>, grid, in,
                    plane_of<std::uint8_t>(images.output()), strips, shape,
                    reinterpret_cast<const uint4*>(matrices.get()));
           }}};
}

}  // namespace amasia::cuda
