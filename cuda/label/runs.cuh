// What both tuned kernels do with words of 32 pixels, and with the runs in them.

#pragma once

#include "core/kernels/forest.hpp"
#include "core/kernels/label_math.hpp"
#include "core/planning/run_planes.hpp"
#include "cuda/runtime/atomics.cuh"
#include "cuda/runtime/stores.cuh"
#include "cuda/runtime/windows.cuh"

namespace amasia::cuda {

inline constexpr unsigned kLabelThreads = 256;
inline constexpr unsigned kRuns = kMostRunsInWord;

using Word = std::uint32_t;

/// Run k of word w is node 16 w + k. Most words have few runs, so all the first runs lie together, then the second.
struct Parents {
  Node* first;
  unsigned words;
  __device__ Node& operator[](Node node) const { return first[node % kRuns * words + node / kRuns]; }
};

__device__ inline Word lowest_of(Word bits) { return bits & -bits; }
__device__ inline unsigned count_runs(Word pixels) { return __popc(run_starts(pixels)); }

/// `roots` has a bit for each run of the node's word that is a root, and in its upper half a count of earlier roots.
__device__ inline unsigned roots_up_to(std::uint32_t roots, Node node) {
  return (roots >> kRuns) + __popc(roots << (31 - node % kRuns));
}

/// A word of pixels, and its number.
struct Place {
  unsigned word;
  Word pixels;

  __device__ Node first() const { return word * kRuns; }
  __device__ Node last() const { return first() + count_runs(pixels) - 1; }
  /// The last run that starts at or before the lowest of `bits`.
  __device__ Node run_at(Word bits) const { return first() + __popc(run_starts(pixels) & (bits ^ (bits - 1))) - 1; }
};

/// A word and three neighbours. The four pixels that meet at its top left corner are the seam.
struct Surroundings {
  Place here, north, west, north_west;

  __device__ Surroundings(const Word* pixels, unsigned word, unsigned across, bool has_north, bool has_west)
      : here{word, pixels[word]},
        north{word - across, has_north ? pixels[word - across] : 0},
        west{word - 1, has_west ? pixels[word - 1] : 0},
        north_west{word - across - 1, has_north && has_west ? pixels[word - across - 1] : 0} {}

  __device__ bool seam_is_full() const {
    return (here.pixels & north.pixels & (west.pixels & north_west.pixels) >> 31) != 0;
  }

  /// Joins the pixels that touch across the seam, except where a neighbour's own joins imply that.
  template <class Atomics>
  __device__ void join_seam(const Parents& parents, bool with_west, bool at_corners) const {
    const bool has_here = (here.pixels & 1) != 0;
    const bool has_north = (north.pixels & 1) != 0;
    const bool has_west = west.pixels >> 31 != 0;
    const bool is_diagonal =
        has_here == (north_west.pixels >> 31 != 0) && has_north == has_west && has_here != has_west;
    if (is_diagonal ? at_corners : with_west && has_here && has_west) {
      unite<Atomics>(parents, has_here ? here.first() : north.first(), has_west ? west.last() : north_west.last());
    }
  }

  template <class Atomics>
  __device__ void join_north(const Parents& parents, Word contacts) const {
    for (; contacts != 0; contacts &= contacts - 1)
      unite<Atomics>(parents, here.run_at(contacts), north.run_at(contacts));
  }
};

template <class Words, class T>
__device__ Word foreground_of(const Words& levels, T threshold) {
  Word pixels = 0;
#pragma unroll
  for (int i = 0; i < int{kLabelWordPixels}; ++i) pixels |= float_at<T>(levels, i) > threshold ? 1U << i : 0;
  return pixels;
}

template <class Words>
__device__ Word foreground_of(const Words& levels, std::uint8_t threshold) {
  // A level is above the threshold if adding this carries out of its byte.
  const std::uint32_t lift = (255 - threshold) * 0x01010101U;
  Word pixels = 0;
#pragma unroll
  for (int i = 7; i >= 0; --i) {
    const std::uint32_t sum = (levels[i] & 0x7F7F7F7F) + (lift & 0x7F7F7F7F);
    const std::uint32_t carries = ((levels[i] & lift) | (sum & (levels[i] | lift))) & 0x80808080;
    pixels = __funnelshift_l(carries * 0x00204081, pixels, 4);  // the product gathers them in its top four bits
  }
  return pixels;
}

template <bool kAligned, class T>
__device__ Word load_foreground(const Plane<const T>& in, int y, int x, T threshold) {
  if (!in.contains(y, x)) return 0;
  const Window<T, 0, kLabelWordPixels * sizeof(T) / 4, 0, kAligned, Border::undefined> window(in, x);
  return foreground_of(window.template load<1>(y)[0], threshold) & ~__funnelshift_lc(0, ~0U, in.cols - x);
}

/// All the block's threads call it, and then find the forest of their words in `parents`.
__device__ inline void join_in_block(const Surroundings& around, const Parents& parents, bool at_corners) {
  const Place& here = around.here;
  const unsigned runs = count_runs(here.pixels);
  for (unsigned run = 0; run < runs; ++run) parents[here.first() + run] = here.first() + run;
  // A run's first contact becomes its parent, which needs no atomics. Most runs have no other.
  Word others = 0;
  Node previous = ~0U;
  for (Word rest = run_contacts(here.pixels, around.north.pixels, at_corners); rest != 0; rest &= rest - 1) {
    const Node own = here.run_at(rest);
    if (own == previous) {
      others |= lowest_of(rest);
    } else {
      parents[own] = around.north.run_at(rest);
    }
    previous = own;
  }
  __syncthreads();
  around.join_seam<BlockAtomics>(parents, !around.seam_is_full(), at_corners);
  around.join_north<BlockAtomics>(parents, others);
  __syncthreads();
}

/// Each thread has a word at its own place, and the labels of the background and of its runs. A warp writes its 32
/// words together, four pixels to a lane. They lie in one frame, unless kSpansFrames.
template <bool kAligned, bool kSpansFrames, class Label>
__device__ void write_words(const Plane<std::uint32_t>& out, Pixel own, Word own_pixels,
                            const Label (&labels)[kLabelThreads][1 + kRuns]) {
  __syncwarp();
  constexpr unsigned kLanesInWord = kLabelWordPixels / 4;
  const unsigned lane = threadIdx.x % kWarp;
  const unsigned first = lane % kLanesInWord * 4;
#pragma unroll
  for (unsigned round = 0; round < kLanesInWord; ++round) {
    const int source = static_cast<int>((round * kWarp + lane) / kLanesInWord);
    const Word pixels = __shfl_sync(kAllLanes, own_pixels, source);
    const unsigned frame = kSpansFrames ? __shfl_sync(kAllLanes, own.frame, source) : own.frame;
    const int y = __shfl_sync(kAllLanes, own.y, source);
    const int x = __shfl_sync(kAllLanes, own.x, source) + static_cast<int>(first);
    Chunk<std::uint32_t, 4> four;
#pragma unroll
    for (unsigned i = 0; i < 4; ++i) {
      const unsigned run = __popc(run_starts(pixels) << (31 - first - i));
      four.values[i] = labels[threadIdx.x - lane + source][(pixels >> (first + i) & 1) != 0 ? run : 0];
    }
    store_pixels<kAligned>(out.frame(frame), y, x, four, y < out.rows);
  }
}

}  // namespace amasia::cuda
