// Both kernels are bound by the exponential, which takes as long as eight other instructions.
//
// A weight is the same in both directions. So at small radii a thread walks down a strip of columns with its rows in
// registers, and computes one weight for each pair of pixels inside the strip. Larger discs would not fit, and a
// small image would spend its time starting strips. Those are read from a tile in shared memory, and each pixel
// computes its own weights.

#include "core/kernels/bilateral_math.hpp"
#include "core/planning/bilateral_paths.hpp"
#include "core/planning/tiny_images.hpp"
#include "cuda/bilateral/pairs.hpp"
#include "cuda/bilateral/sums.cuh"
#include "cuda/runtime/backend.hpp"
#include "cuda/runtime/stores.cuh"
#include "cuda/runtime/strip_stage.cuh"
#include "cuda/runtime/windows.cuh"

namespace amasia::cuda {
namespace {

constexpr int kThreads = 128;
constexpr int kStripCols = 8;
constexpr int kTallestStrip = 256;

/// A row of a strip, and the `kRadius` below it.
template <OneOf<std::uint8_t, std::uint16_t, float> T, int kRadius>
class OpenRows {
 public:
  static constexpr int kEach = 4 / sizeof(T);
  static constexpr int kMarginWords = ceil_div(kRadius, kEach);
  template <bool kAligned>
  using Source = Window<T, kMarginWords, kStripCols / kEach, kMarginWords, kAligned>;

  /// Moves every row up, and makes `words` the last.
  template <class Words>
  __device__ void push(const Words& words, float scale) {
#pragma unroll
    for (int dy = 0; dy < kRadius; ++dy) levels_[dy] = levels_[dy + 1], sums_[dy] = sums_[dy + 1];
    sums_[kRadius] = {};
#pragma unroll
    for (int i = 0; i < kStripCols + 2 * kRadius; ++i) {
      const int at = kMarginWords * kEach - kRadius + i;
      if constexpr (kEach == 1) {
        levels_[kRadius][i] = scaled_float(words[at], scale);
      } else {
        levels_[kRadius][i] = float_at<T>(words, at) * scale;
      }
    }
  }

  /// Weighs each pair that has its earlier pixel in the first row. That completes the first row's sums.
  __device__ void weigh(float spatial) {
#pragma unroll
    for (int x = -kRadius; x < kStripCols + kRadius; ++x) {
#pragma unroll
      for (int dy = 0; dy <= kRadius; ++dy) {
#pragma unroll
        for (int dx = -kRadius; dx <= kRadius; ++dx) {
          const int distance = dy * dy + dx * dx;
          if (distance > kRadius * kRadius || (dy == 0 && dx <= 0) || (!is_own(x) && !is_own(x + dx))) continue;
          const float difference = levels_[dy][kRadius + x + dx] - levels_[0][kRadius + x];
          const float weight = weight_of(difference, spatial * static_cast<float>(distance));
          if (is_own(x)) sums_[0][x].add(weight, difference);
          if (is_own(x + dx)) sums_[dy][x + dx].add(weight, -difference);
        }
      }
    }
  }

  template <bool kAligned>
  __device__ void store(const Plane<T>& frame, int y, int x, const Source<kAligned>& source, Falloff falloff) const {
    Array<std::uint32_t, kStripCols> means;
    bool is_any_unmoved = false;
#pragma unroll
    for (int i = 0; i < kStripCols; ++i) {
      means[i] = sums_[0][i].template mean<T>(levels_[0][kRadius + i], falloff);
      is_any_unmoved |= sums_[0][i].is_unmoved();
    }
    if constexpr (std::is_integral_v<T>) {
      const auto words = pack_samples<T, kStripCols / kEach>([&](int i) { return means[i]; });
      store_cheaply<kAligned>(frame, y, x, words, y < frame.rows);
    } else {
      if (is_any_unmoved) {
        const auto pixels = source.template load<1>(y)[0];
#pragma unroll
        for (int i = 0; i < kStripCols; ++i)
          means[i] = sums_[0][i].is_unmoved() ? __float_as_uint(pixels[kMarginWords + i]) : means[i];
      }
      constexpr int kAtOnce = kAligned ? 4 : 1;
#pragma unroll
      for (int i = 0; i < kStripCols; i += kAtOnce) {
        Chunk<std::uint32_t, kAtOnce> words;
#pragma unroll
        for (int j = 0; j < kAtOnce; ++j) words.values[j] = means[i + j];
        store_pixels<kAligned>(frame, y, x + i, words, y < frame.rows);
      }
    }
  }

 private:
  __device__ static bool is_own(int x) { return x >= 0 && x < kStripCols; }

  Array<Array<float, kStripCols + 2 * kRadius>, kRadius + 1> levels_{};
  Array<Array<WeightedSums, kStripCols>, kRadius + 1> sums_{};
};

template <class T, int kRadius, bool kAligned>
__global__ void __launch_bounds__(kThreads, 2)
    smooth_strips(Plane<const T> in, Plane<T> out, Strips strips, Falloff falloff) {
  const auto [frame, top, x] = corner_of(strips, thread_index());
  if (!in.contains(top, x)) return;
  const typename OpenRows<T, kRadius>::template Source<kAligned> window(in.frame(frame), x);
  OpenRows<T, kRadius> rows;
  auto next = window.template fetch<1>(top - kRadius);
#pragma unroll 1
  for (int y = top - 2 * kRadius; y < top + strips.rows; ++y) {
    rows.push(window.finish(next)[0], falloff.scale);
    next = window.template fetch<1>(y + kRadius + 1);
    if (y >= top - kRadius) rows.weigh(falloff.spatial);
    if (y >= top) rows.template store<kAligned>(out.frame(frame), y, x, window, falloff);
  }
}

/// A thread owns some rows of one column. The tile's rows are a fixed distance apart, which makes offsets constants.
template <class T, int kPixelsInThread>
__global__ void __launch_bounds__(kTileCols* kTileRows)
    smooth_tiles(Plane<const T> inputs, Plane<T> outputs, Strips tiles, int radius, Falloff falloff) {
  constexpr int kTileHeight = kTileRows * kPixelsInThread;
  constexpr int kStride = kTileCols + 2 * kLargestBilateralRadius;
  __shared__ float tile[kTileHeight + 2 * kLargestBilateralRadius][kStride];
  const auto [frame, top, left] = corner_of(tiles, blockIdx.x);
  const auto in = inputs.frame(frame);
  for (int y = static_cast<int>(threadIdx.y); y < kTileHeight + 2 * radius; y += kTileRows) {
    for (int x = static_cast<int>(threadIdx.x); x < kTileCols + 2 * radius; x += kTileCols)
      tile[y][x] = scaled_level(in.nearest(top + y - radius, left + x - radius), falloff.scale);
  }
  __syncthreads();
  const int y = top + threadIdx.y * kPixelsInThread;
  const int x = left + static_cast<int>(threadIdx.x);
  if (!in.contains(y, x)) return;

  const float* own = &tile[radius + y - top][radius + x - left];
  Array<float, kPixelsInThread> centres;
  Array<WeightedSums, kPixelsInThread> sums;
#pragma unroll
  for (int i = 0; i < kPixelsInThread; ++i) centres[i] = own[i * kStride], sums[i].weights = 0;
  for (int dy = -radius; dy <= radius; ++dy) {
    const int reach = disc_reach(radius, dy);
    float column = static_cast<float>(-reach);
    for (int dx = -reach; dx <= reach; ++dx, ++column) {
      const float spatial = fmaf(column, column, static_cast<float>(dy * dy)) * falloff.spatial;
#pragma unroll
      for (int i = 0; i < kPixelsInThread; ++i) {
        const float difference = own[(dy + i) * kStride + dx] - centres[i];
        sums[i].add(weight_of(difference, spatial), difference);
      }
    }
  }
#pragma unroll
  for (int i = 0; i < kPixelsInThread; ++i) {
    if (y + i < in.rows) outputs.frame(frame)(y + i, x) = sums[i].sample(centres[i], in(y + i, x), falloff);
  }
}

template <class T, int kRadius = kLargestRadiusInRegisters>
Stage in_strips(Runtime& runtime, int radius, Falloff falloff, BatchSize size) {
  if constexpr (kRadius > 1) {
    if (radius < kRadius) return in_strips<T, kRadius - 1>(runtime, radius, falloff, size);
  }
  return in_strips_by_alignment("bilateral", runtime, size, {kStripCols, kRadius + 1, kTallestStrip}, kThreads,
                                smooth_strips<T, kRadius, true>, smooth_strips<T, kRadius, false>, falloff);
}

template <class T, int kPixelsInThread>
Stage in_tiles(Runtime& runtime, int radius, Falloff falloff, BatchSize size) {
  const Strips tiles = cut_into_strips(size, kTileCols, kTileRows * kPixelsInThread);
  return {"bilateral", [=, &runtime](const Operands& images) {
            launch(runtime, smooth_tiles<T, kPixelsInThread>, {tiles.count, {kTileCols, kTileRows}},
                   plane_of<const T>(images.input()), plane_of<T>(images.output()), tiles, radius, falloff);
          }};
}

template <class T>
Pipeline plan_bilateral(Runtime& runtime, const Bilateral<T>& bilateral, BatchSize size, Workspace& workspace) {
  if (is_too_wide_to_scale(bilateral)) return plain_pipeline(runtime, bilateral, size, workspace);
  const auto described = [&](auto stage, const char* path) {
    return runtime.described({stage(runtime, bilateral.radius, falloff_of(bilateral), size)}, path);
  };
  const BatchSize call = workspace.call().size_with(size.frame);
  if (is_small_for_bilateral(call, runtime.info().compute_units)) return described(in_tiles<T, 2>, "short tiles");
  if (bilateral.radius <= kLargestRadiusInRegisters) return described(in_strips<T>, "strips");
  if (auto pairs = in_pairs<T>(runtime, bilateral.radius, falloff_of(bilateral), size, call)) return *std::move(pairs);
  return described(in_tiles<T, 8>, "tiles");
}

}  // namespace

Implementations tuned_bilateral() { return implement(AMASIA_FOR_ALL_LEVELS(plan_bilateral)); }

}  // namespace amasia::cuda
