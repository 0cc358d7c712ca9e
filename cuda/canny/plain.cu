#include "amasia/canny.hpp"
#include "core/kernels/canny_math.hpp"
#include "core/planning/canny_slices.hpp"
#include "cuda/runtime/backend.hpp"
#include "cuda/runtime/launch.cuh"

namespace amasia::cuda {
namespace {

__global__ void find_gradients(Plane<const std::uint8_t> in, int aperture, const __grid_constant__ GradientTaps taps,
                               Plane<std::int16_t> gx, Plane<std::int16_t> gy) {
  const auto [frame, y, x] = own_pixel(in);
  if (!in.contains(y, x)) return;
  int across = 0;
  int down = 0;
  for (int i = 0; i < aperture; ++i) {
    for (int j = 0; j < aperture; ++j) {
      const int level = in.frame(frame).nearest(y + i - aperture / 2, x + j - aperture / 2);
      across += taps.smoothing[i] * taps.derivative[j] * level;
      down += taps.derivative[i] * taps.smoothing[j] * level;
    }
  }
  gx.frame(frame)(y, x) = static_cast<std::int16_t>(scaled_gradient(across, aperture));
  gy.frame(frame)(y, x) = static_cast<std::int16_t>(scaled_gradient(down, aperture));
}

__global__ void find_magnitudes(Plane<std::int16_t> gx, Plane<std::int16_t> gy, Thresholds limits,
                                Plane<std::uint32_t> m) {
  const auto [frame, y, x] = own_pixel(m);
  if (m.contains(y, x)) m.frame(frame)(y, x) = limits.magnitude(gx.frame(frame)(y, x), gy.frame(frame)(y, x));
}

__global__ void suppress(Plane<std::int16_t> gx, Plane<std::int16_t> gy, Plane<std::uint32_t> magnitudes,
                         Thresholds limits, Plane<int> map) {
  const Pixel own = own_pixel(map);
  const auto [frame, y, x] = own;
  const auto m = magnitudes.frame(frame);
  if (!m.contains(y, x)) return;
  const auto around = [&](int dy, int dx) {
    return m.contains(own.y + dy, own.x + dx) ? m(own.y + dy, own.x + dx) : 0;
  };
  int kind = kNoEdge;
  if (m(y, x) > limits.low && is_local_maximum(gx.frame(frame)(y, x), gy.frame(frame)(y, x), around))
    kind = m(y, x) > limits.high ? kSureEdge : kWeakEdge;
  map.frame(frame)(y, x) = kind;
}

/// Pixels enter it once at most, when they become edges, so a place for each is enough.
struct Queue {
  std::uint32_t* pixels;
  std::uint32_t* length;
  unsigned rows;
  unsigned cols;

  __device__ void push(Pixel pixel) const {
    pixels[atomicAdd(length, 1)] = (pixel.frame * rows + pixel.y) * cols + pixel.x;
  }
  __device__ Pixel operator[](std::uint32_t i) const {
    return {pixels[i] / cols / rows, static_cast<int>(pixels[i] / cols % rows), static_cast<int>(pixels[i] % cols)};
  }
};

Queue queue_of(const CannySlice& slice) {
  return {slice.queue.get(), view_of<std::uint32_t>(slice.length.surface()).data,
          static_cast<unsigned>(slice.map().size.rows), static_cast<unsigned>(slice.map().size.cols)};
}

/// Spreads edges inside a block's tile until nothing changes, and queues those on its border.
__global__ void spread_in_tiles(Plane<int> maps, Queue queue) {
  __shared__ bool is_edge[kTileRows + 2][kTileCols + 2];
  const auto [frame, y, x] = own_pixel(maps);
  const auto map = maps.frame(frame);
  const unsigned row = threadIdx.y + 1;
  const unsigned col = threadIdx.x + 1;
  for (unsigned i = threadIdx.y * kTileCols + threadIdx.x; i < (kTileRows + 2) * (kTileCols + 2);
       i += kTileRows * kTileCols) {
    is_edge[i / (kTileCols + 2)][i % (kTileCols + 2)] = false;
  }
  __syncthreads();

  int kind = map.contains(y, x) ? map(y, x) : kNoEdge;
  for (bool changed = true; __syncthreads_or(static_cast<int>(changed)) != 0;) {
    is_edge[row][col] = kind == kSureEdge;
    __syncthreads();
    changed = false;
    for (unsigned i = 0; i < 9; ++i)
      changed = changed || (kind == kWeakEdge && is_edge[row + i / 3 - 1][col + i % 3 - 1]);
    if (changed) kind = kSureEdge;
  }
  if (kind != kSureEdge) return;
  map(y, x) = kind;
  if (row == 1 || row == kTileRows || col == 1 || col == kTileCols) queue.push({frame, y, x});
}

/// A thread follows one chain from its queued pixel, and queues the branches for the next round.
__global__ void spread_from_queue(Plane<int> maps, Queue queue, std::uint32_t begin, std::uint32_t end) {
  constexpr int kLongestWalk = 1024;  // keeps a launch short
  if (thread_index() >= end - begin) return;
  Pixel pixel = queue[begin + thread_index()];
  const auto map = maps.frame(pixel.frame);
  for (int walked = 0; walked < kLongestWalk; ++walked) {
    Pixel next{0, -1, -1};
    for (int i = 0; i < 9; ++i) {
      const Pixel near{pixel.frame, pixel.y + i / 3 - 1, pixel.x + i % 3 - 1};
      if (!map.contains(near.y, near.x) || map(near.y, near.x) != kWeakEdge) continue;
      if (atomicCAS(&map(near.y, near.x), kWeakEdge, kSureEdge) != kWeakEdge) continue;
      if (next.y >= 0) queue.push(next);
      next = near;
    }
    if (next.y < 0) return;
    pixel = next;
  }
  queue.push(pixel);
}

__global__ void write_edges(Plane<int> map, Plane<std::uint8_t> out) {
  const auto [frame, y, x] = own_pixel(map);
  if (map.contains(y, x)) out.frame(frame)(y, x) = map.frame(frame)(y, x) == kSureEdge ? 255 : 0;
}

constexpr const char* kWaitsForQueue = "plain Canny, which waits for the device: use the tuned variant";

/// The stages after the gradients, which `gradients(images)` locates.
template <class Gradients>
Pipeline from_gradients(Runtime& runtime, Thresholds limits, BatchSize size, Workspace& workspace,
                        const Gradients& gradients) {
  const ImagePiece magnitudes = workspace.scratch_image<std::uint32_t>(size);
  const ImagePiece map = workspace.scratch_image<int>(size);
  const std::vector<CannySlice> slices = cut_into_slices(workspace, map);
  const Grid grid = pixel_grid(size);

  const auto magnitude = [=, &runtime](const Operands& images) {
    runtime.queue().refuse_capture(kWaitsForQueue);
    const auto [gx, gy] = gradients(images);
    launch(runtime, find_magnitudes, grid, plane_of<std::int16_t>(gx), plane_of<std::int16_t>(gy), limits,
           plane_of<std::uint32_t>(magnitudes.surface()));
  };
  const auto suppression = [=, &runtime](const Operands& images) {
    const auto [gx, gy] = gradients(images);
    launch(runtime, suppress, grid, plane_of<std::int16_t>(gx), plane_of<std::int16_t>(gy),
           plane_of<std::uint32_t>(magnitudes.surface()), limits, plane_of<int>(map.surface()));
  };
  const auto in_tiles = [=, &runtime](const Operands&) {
    for (const CannySlice& slice : slices) {
      runtime.queue().fill(slice.length.surface().memory, 0, sizeof(std::uint32_t));
      launch(runtime, spread_in_tiles, pixel_grid(slice.map().batch_size()), plane_of<int>(slice.map()),
             queue_of(slice));
    }
  };
  const auto across_tiles = [=, &runtime](const Operands&) {
    for (const CannySlice& slice : slices) {
      for_each_round(runtime, slice, [&](std::uint32_t begin, std::uint32_t end) {
        launch(runtime, spread_from_queue, blocks_for(end - begin, 64), plane_of<int>(slice.map()), queue_of(slice),
               begin, end);
      });
    }
  };
  const auto edges = [=, &runtime](const Operands& images) {
    launch(runtime, write_edges, grid, plane_of<int>(map.surface()), plane_of<std::uint8_t>(images.output()));
  };
  return {{"magnitude", magnitude},
          {"suppression", suppression},
          {"inside tiles", in_tiles},
          {"across tiles", across_tiles},
          {"edges", edges}};
}

Pipeline plan_canny_from_gradients(Runtime& runtime, const CannyFromGradients& canny, BatchSize size,
                                   Workspace& workspace) {
  return from_gradients(runtime, thresholds_of(canny), size, workspace,
                        [](const Operands& images) { return std::pair(images.input(), images.input(1)); });
}

Pipeline plan_canny(Runtime& runtime, const Canny& canny, BatchSize size, Workspace& workspace) {
  const ImagePiece gx = workspace.scratch_image<std::int16_t>(size);
  const ImagePiece gy = workspace.scratch_image<std::int16_t>(size);
  const auto gradients = [=, &runtime](const Operands& images) {
    runtime.queue().refuse_capture(kWaitsForQueue);
    launch(runtime, find_gradients, pixel_grid(size), plane_of<const std::uint8_t>(images.input()), canny.aperture,
           GradientTaps(canny.aperture), plane_of<std::int16_t>(gx.surface()), plane_of<std::int16_t>(gy.surface()));
  };
  Pipeline pipeline = from_gradients(runtime, thresholds_of(canny), size, workspace,
                                     [=](const Operands&) { return std::pair(gx.surface(), gy.surface()); });
  pipeline.stages.insert(pipeline.stages.begin(), {"gradients", gradients});
  return pipeline;
}

}  // namespace

Implementations plain_canny() { return implement(plan_canny, plan_canny_from_gradients); }

}  // namespace amasia::cuda
