// A thread owns 16 bytes of a row in each plane, and shuffles their samples in its registers. Bound by the caches, or
// by memory.

#include <array>

#include "core/kernels/colour_math.hpp"
#include "core/planning/colour_tasks.hpp"
#include "cuda/runtime/stores.cuh"
#include "cuda/runtime/windows.cuh"

namespace amasia::cuda {
namespace {

constexpr int kThreads = 128;
using Part = Chunk<std::uint32_t, 4>;

template <class T>
constexpr int kPixels = sizeof(Part) / sizeof(T);

/// In the low bits, under whatever follows it in its word.
template <class T, class Words>
__device__ auto sample_in(const Words& words, int index) {
  if constexpr (sizeof(T) == 4) {
    return words[index];
  } else {
    return words[index * sizeof(T) / 4] >> index * sizeof(T) % 4 * 8;
  }
}

template <class T, int kChannels, bool kAligned>
__device__ auto load_pixels(const Plane<const T>& frame, int y, int x) {
  return Window<T, 0, 4 * kChannels, 0, kAligned, Border::undefined>(frame, x * kChannels).template load<1>(y)[0];
}

template <class T, int kChannels, bool kAligned>
__global__ void __launch_bounds__(kThreads) split(Plane<const T> in, Plane<T> planes, Strips parts) {
  wait_for_previous_kernel();
  const auto [frame, y, x] = corner_of(parts, thread_index());
  if (!planes.contains(y, x)) return;
  const auto words = load_pixels<T, kChannels, kAligned>(in.frame(frame), y, x);
#pragma unroll
  for (int c = 0; c < kChannels; ++c) {
    *reinterpret_cast<Part*>(&planes.frame(frame * kChannels + c)(y, x)) =
        pack_samples<T, 4>([&](int i) { return sample_in<T>(words, i * kChannels + c); });
  }
}

template <class T, int kChannels, bool kAligned>
__global__ void __launch_bounds__(kThreads) grey(Plane<const T> in, Plane<T> out, Strips parts) {
  wait_for_previous_kernel();
  const auto [frame, y, x] = corner_of(parts, thread_index());
  if (!out.contains(y, x)) return;
  const auto words = load_pixels<T, kChannels, kAligned>(in.frame(frame), y, x);
  store_pixels<kAligned>(
      out.frame(frame), y, x, pack_samples<T, 4>([&](int i) {
        return grey_of<T>(kChannels, [&](int c) { return static_cast<T>(sample_in<T>(words, i * kChannels + c)); });
      }));
}

/// A warp owns a piece of a row. Its lanes swap their parts in shared memory, so that each store fills whole sectors.
template <class T, int kChannels, bool kAligned>
__global__ void __launch_bounds__(kThreads) merge(Plane<const T> planes, Plane<T> out, Strips pieces) {
  __shared__ Part merged[kThreads / kWarp][kWarp * kChannels];
  wait_for_previous_kernel();
  const auto [frame, y, left] = corner_of(pieces, thread_index() / kWarp);
  if (!planes.contains(y, left)) return;
  const int lane = static_cast<int>(threadIdx.x % kWarp);
  Part* own = merged[threadIdx.x / kWarp];
  if (const int x = left + lane * kPixels<T>; x < planes.cols) {
    Array<Part, kChannels> parts;
#pragma unroll
    for (int c = 0; c < kChannels; ++c)
      parts[c] = *reinterpret_cast<const Part*>(&planes.frame(frame * kChannels + c)(y, x));
#pragma unroll
    for (int part = 0; part < kChannels; ++part) {
      own[lane * kChannels + part] = pack_samples<T, 4>([&](int i) {
        const int sample = part * kPixels<T> + i;
        return sample_in<T>(parts[sample % kChannels].values, sample / kChannels);
      });
    }
  }
  __syncwarp();
#pragma unroll
  for (int part = lane; part < kWarp * kChannels; part += kWarp) {
    const int x = left * kChannels + part * kPixels<T>;
    store_pixels<kAligned>(out.frame(frame), y, x, own[part], x < out.cols);
  }
}

template <class T, int kChannels, bool kAligned>
auto kernel_for(const ColourTask& task) {
  if constexpr (kChannels > 1) {
    if (task.channels < kChannels) return kernel_for<T, kChannels - 1, kAligned>(task);
  }
  return std::array{split<T, kChannels, kAligned>, merge<T, kChannels, kAligned>, grey<T, kChannels, kAligned>}.at(
      task.index());
}

struct Planner {
  template <class T>
  static Pipeline plan(Runtime& runtime, const ColourTask& task) {
    const auto aligned = kernel_for<T, kMostChannels, true>(task);
    const auto anywhere = kernel_for<T, kMostChannels, false>(task);
    const int threads_in_strip = task.kind == ColourTask::Kind::merge ? kWarp : 1;
    const Strips strips = cut_into_strips(task.pixels, threads_in_strip * kPixels<T>, 1);
    const Grid grid = blocks_for(checked_count(std::size_t{strips.count} * threads_in_strip), kThreads);
    return {{task.name(), [=, &runtime, overlap = has_hopper_code(runtime, aligned)](const Operands& images) {
               const auto in = plane_of<const T>(images.input());
               const auto out = plane_of<T>(images.output());
               launch_early(overlap, runtime, in.aligned && out.aligned ? aligned : anywhere, grid, in, out, strips);
             }}};
  }
};

}  // namespace

Implementations tuned_colour() { return ColourTasks<Runtime, Planner>::all(); }

}  // namespace amasia::cuda
