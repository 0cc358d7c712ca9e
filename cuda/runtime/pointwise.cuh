// A function of each pixel alone. A thread loads a few chunks at once, and a warp's chunks are neighbours. Bound by
// memory.

#pragma once

#include "cuda/runtime/chunks.cuh"

namespace amasia::cuda {

template <class From, class To>
inline constexpr int kChunkPixels = 16 / (sizeof(From) > sizeof(To) ? sizeof(From) : sizeof(To));
inline constexpr int kChunksInFlight = 4;

template <class From, class To, class Function>
__global__ void __launch_bounds__(256) map_chunks(Plane<const From> from, Plane<To> to, Runs runs,
                                                  Divisor warps_in_frame, unsigned frames, Function function) {
  using Place = RunChunk<kChunkPixels<From, To>>;
  const auto [frame, warp] = divide(blockIdx.x * (blockDim.x / kWarp) + threadIdx.x / kWarp, warps_in_frame);
  if (frame >= frames) return;
  const Plane<To> out = to.frame(frame);
  Array<Place, kChunksInFlight> places;
  Array<typename Place::template Words<From>, kChunksInFlight> words;
#pragma unroll
  for (int i = 0; i < kChunksInFlight; ++i) {
    places[i] = Place(runs, (warp * kChunksInFlight + i) * kWarp + threadIdx.x % kWarp, out);
    words[i] = places[i].load(from.frame(frame));
  }
  const auto own = function.for_frame(frame);
#pragma unroll
  for (int i = 0; i < kChunksInFlight; ++i) {
    if (places[i].is_empty()) continue;
    places[i].store(out, Place::template pack<To>([&](int at) {
                      return own(Place::template pixel<From>(words[i], at),
                                 at >= places[i].begin() && at < places[i].end());
                    }));
  }
}

/// Sets each pixel of `to` to `function.for_frame(frame)(pixel, true)`. It is also called with false, for values that
/// are not pixels. The two batches may be the same. With `overlap`, it loads pixels while the previous kernel runs, and
/// for_frame() must wait for that.
template <class From, class To, class Function>
void map_pixels(const Runtime& runtime, const Surface& from, const Surface& to, const Function& function,
                bool overlap = false) {
  const auto out = plane_of<To>(to);
  const Runs runs = cut_into_chunks(from, to, kChunkPixels<From, To>, out.aligned);
  const unsigned warps = ceil_div(runs.chunks, kChunksInFlight * kWarp);
  launch_early(overlap, runtime, map_chunks<From, To, Function>,
               blocks_for(std::size_t{checked_count(warps * to.frames)} * kWarp, 256), plane_of<const From>(from), out,
               runs, divisor_of(warps), static_cast<unsigned>(to.frames), function);
}

}  // namespace amasia::cuda
