// Five launches on any image. A thread owns a word of 32 pixels, and each run of foreground in a word is a node of a
// forest (see core/kernels/forest.hpp). Nodes are numbered in raster order, so a root is its component's first run.
//
// 1. A block joins the runs of a tile in shared memory.
// 2. The tiles' trees are joined across their borders.
// 3. Two running sums count the roots.
// 4. Each run looks up its root's number, and the 32-bit image is written once.
//
// The last step is bound by memory. The others wait for chains of dependent loads.

#include "amasia/label.hpp"
#include "core/kernels/forest.hpp"
#include "core/kernels/label_math.hpp"
#include "core/planning/run_planes.hpp"
#include "cuda/label/sums.cuh"
#include "cuda/runtime/atomics.cuh"
#include "cuda/runtime/stores.cuh"
#include "cuda/runtime/windows.cuh"

namespace amasia::cuda {
namespace {

constexpr unsigned kThreads = 256;
constexpr unsigned kTileWords = 8;  // across
constexpr unsigned kTileHeight = kThreads / kTileWords;
constexpr unsigned kRuns = kMostRunsInWord;

using Word = std::uint32_t;

/// Run k of word w is node 16 w + k. Most words have few runs, so all the first runs lie together, then the second.
struct Parents {
  Node* first;
  unsigned words;
  __device__ Node& operator[](Node node) const { return first[node % kRuns * words + node / kRuns]; }
};

struct Planes {
  LabelWords words;
  Word* pixels;
  /// A bit for each run that is a root: of its tile at first, and then of its component. By then, the upper half counts
  /// the roots in the segment's earlier words.
  std::uint32_t* roots;
  Node* nodes;
  unsigned* totals;  ///< of the roots in each segment

  __device__ Planes frame(std::size_t index) const {
    const std::size_t first = index * words.in_frame;
    return {words, pixels + first, roots + first, nodes + first * words.runs, totals + index * words.segments.value};
  }
  __device__ Parents parents() const { return {nodes, words.in_frame}; }
};

__device__ Word lowest_of(Word bits) { return bits & -bits; }
__device__ unsigned count_runs(Word pixels) { return __popc(run_starts(pixels)); }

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

template <class T, bool kAligned>
__global__ void __launch_bounds__(kThreads)
    join_in_tiles(Plane<const T> in, Strips tiles, T threshold, int connectivity, Planes planes) {
  __shared__ Word pixels[kThreads];
  __shared__ Node nodes[kThreads * kRuns];
  let_next_kernel_start();
  const auto [frame, top, left] = corner_of(tiles, blockIdx.x);
  const unsigned row = threadIdx.x / kTileWords;
  const unsigned column = threadIdx.x % kTileWords;
  const int y = top + static_cast<int>(row);
  const int x = left + static_cast<int>(column * kLabelWordPixels);
  pixels[threadIdx.x] = load_foreground<kAligned>(in.frame(frame), y, x, threshold);
  __syncthreads();

  const Parents parents{nodes, kThreads};
  const Surroundings around(pixels, threadIdx.x, kTileWords, row > 0, column > 0);
  const Place& here = around.here;
  const unsigned runs = count_runs(here.pixels);
  for (unsigned run = 0; run < runs; ++run) parents[here.first() + run] = here.first() + run;
  // A run's first contact becomes its parent, which needs no atomics. Most runs have no other.
  Word others = 0;
  Node previous = ~0U;
  for (Word rest = run_contacts(here.pixels, around.north.pixels, connectivity == 8); rest != 0; rest &= rest - 1) {
    const Node own = here.run_at(rest);
    if (own == previous) {
      others |= lowest_of(rest);
    } else {
      parents[own] = around.north.run_at(rest);
    }
    previous = own;
  }
  __syncthreads();
  around.join_seam<BlockAtomics>(parents, !around.seam_is_full(), connectivity == 8);
  around.join_north<BlockAtomics>(parents, others);
  __syncthreads();
  if (!in.contains(y, x)) return;

  const Planes own = planes.frame(frame);
  const unsigned across = own.words.across.value;
  const unsigned corner = top * across + left / kLabelWordPixels;
  const auto in_frame = [&](unsigned word) { return corner + word / kTileWords * across + word % kTileWords; };
  const unsigned word = in_frame(threadIdx.x);
  std::uint32_t roots = 0;
  for (unsigned run = 0; run < runs; ++run) {
    const Node root = root_of<BlockAtomics>(parents, here.first() + run);
    own.parents()[word * kRuns + run] = in_frame(root / kRuns) * kRuns + root % kRuns;
    roots |= (root == here.first() + run) << run;
  }
  own.pixels[word] = here.pixels;
  own.roots[word] = roots;
}

constexpr unsigned kBorderWords = kTileWords + kTileHeight - 1;

/// A thread for each word along the top and the left of each tile.
__global__ void __launch_bounds__(kThreads) join_tiles(Strips tiles, int rows, bool at_corners, Planes planes) {
  take_turn();
  const auto [frame, top, left] = corner_of(tiles, thread_index() / kBorderWords);
  const unsigned along = thread_index() % kBorderWords;
  const bool is_top = along < kTileWords;
  const bool is_left = along == 0 || !is_top;
  const unsigned y = top + (is_top ? 0 : along - kTileWords + 1);
  const unsigned x = left / kLabelWordPixels + (is_top ? along : 0);
  const unsigned across = planes.words.across.value;
  const unsigned down = rows;
  if (y >= down || x >= across) return;

  const Planes own = planes.frame(frame);
  const Surroundings around(own.pixels, y * across + x, across, y > 0, x > 0);
  // Of a full seam's two joins across a border, one is enough.
  const bool is_full = around.seam_is_full();
  around.join_seam<DeviceAtomics>(own.parents(), is_left && (is_top || !is_full), at_corners);
  if (!is_top) return;
  const Word contacts = run_contacts(around.here.pixels, around.north.pixels, at_corners);
  around.join_north<DeviceAtomics>(own.parents(), is_full && !is_left ? contacts & ~1U : contacts);
}

/// It also points the other roots of tiles straight at their components' roots.
__global__ void __launch_bounds__(kThreads) count_roots(Planes planes) {
  take_turn();
  const auto [frame, segment] = divide(blockIdx.x, planes.words.segments);
  const Planes own = planes.frame(frame);
  const unsigned word = segment * kThreads + threadIdx.x;
  const bool exists = word < own.words.in_frame;
  std::uint32_t roots = exists ? own.roots[word] : 0;
  for (std::uint32_t rest = roots; rest != 0; rest &= rest - 1) {
    const Node node = word * kRuns + __ffs(static_cast<int>(rest)) - 1;
    const Node root = root_of<DeviceAtomics>(own.parents(), node);
    if (root == node) continue;
    DeviceAtomics::store(own.parents()[node], root);
    roots ^= lowest_of(rest);
  }
  const unsigned earlier = sum_before<kThreads>(__popc(roots));
  if (exists) own.roots[word] = earlier << kRuns | roots;
  if (threadIdx.x == kThreads - 1) own.totals[segment] = earlier + __popc(roots);
}

__device__ std::uint32_t label_of(const Planes& own, Node node) {
  while (true) {
    const std::uint32_t roots = own.roots[node / kRuns];
    const unsigned earlier_segments = own.totals[node / kRuns / kThreads];
    const Node parent = own.parents()[node];
    if (parent == node) return earlier_segments + (roots >> kRuns) + __popc(roots << (31 - node % kRuns));
    node = parent;
  }
}

/// Each thread finds the labels of its word's runs. Then its warp writes the 32 words together, four pixels to a lane.
template <bool kAligned>
__global__ void __launch_bounds__(kThreads) write_labels(Planes planes, Plane<std::uint32_t> out) {
  __shared__ std::uint32_t labels[kThreads][1 + kRuns];  // the background's first
  wait_for_previous_kernel();
  const auto [frame, segment] = divide(blockIdx.x, planes.words.segments);
  const Planes own = planes.frame(frame);
  const unsigned word = segment * kThreads + threadIdx.x;
  const Word own_pixels = word < own.words.in_frame ? own.pixels[word] : 0;
  labels[threadIdx.x][0] = 0;
  for (unsigned run = 0; run < count_runs(own_pixels); ++run)
    labels[threadIdx.x][1 + run] = label_of(own, own.parents()[word * kRuns + run]);
  __syncwarp();

  constexpr unsigned kLanesInWord = kLabelWordPixels / 4;
  const auto [own_y, own_x] = divide(word, own.words.across);
  const unsigned lane = threadIdx.x % kWarp;
  const unsigned first = lane % kLanesInWord * 4;
#pragma unroll
  for (unsigned round = 0; round < kLanesInWord; ++round) {
    const int source = static_cast<int>((round * kWarp + lane) / kLanesInWord);
    const Word pixels = __shfl_sync(kAllLanes, own_pixels, source);
    const int y = static_cast<int>(__shfl_sync(kAllLanes, own_y, source));
    const int x = static_cast<int>(__shfl_sync(kAllLanes, own_x, source) * kLabelWordPixels + first);
    Chunk<std::uint32_t, 4> four;
#pragma unroll
    for (unsigned i = 0; i < 4; ++i) {
      const unsigned run = __popc(run_starts(pixels) << (31 - first - i));
      four.values[i] = labels[threadIdx.x - lane + source][(pixels >> (first + i) & 1) != 0 ? run : 0];
    }
    store_pixels<kAligned>(out.frame(frame), y, x, four, y < out.rows);
  }
}

Planes planes_in(const RunPlanes& memory) {
  return {memory.words, memory.pixels.get(), memory.roots.get(), memory.parents.get(), memory.totals.get()};
}

template <class T>
Pipeline plan_label(Runtime& runtime, const Label& label, BatchOf<T> size, Workspace& workspace) {
  const RunPlanes memory(workspace, size, kThreads);
  const Strips tiles = cut_into_strips(size, kTileWords * kLabelWordPixels, kTileHeight);
  const Grid per_border_word = blocks_for(checked_count(std::size_t{tiles.count} * kBorderWords), kThreads);
  const Grid per_word{memory.segments, kThreads};
  const bool overlap = has_hopper_code(runtime, join_tiles);

  const auto in_tiles = [=, &runtime](const Operands& images) {
    const auto in = plane_of<const T>(images.input());
    launch(runtime, in.aligned ? join_in_tiles<T, true> : join_in_tiles<T, false>, {tiles.count, kThreads}, in, tiles,
           threshold_as<T>(label.threshold), label.connectivity, planes_in(memory));
  };
  const auto across_tiles = [=, &runtime](const Operands&) {
    launch_early(overlap, runtime, join_tiles, per_border_word, tiles, static_cast<int>(size.frame.rows),
                 label.connectivity == 8, planes_in(memory));
  };
  const auto numbering = [=, &runtime](const Operands& images) {
    launch_early(overlap, runtime, count_roots, per_word, planes_in(memory));
    sum_earlier_segments(runtime, planes_in(memory).totals, memory.words.segments.value, images, overlap);
  };
  const auto labels = [=, &runtime](const Operands& images) {
    const auto out = plane_of<std::uint32_t>(images.output());
    launch_early(overlap, runtime, out.aligned ? write_labels<true> : write_labels<false>, per_word, planes_in(memory),
                 out);
  };
  return {{"inside tiles", in_tiles}, {"across tiles", across_tiles}, {"numbering", numbering}, {"labels", labels}};
}

}  // namespace

Implementations tuned_label() { return implement(AMASIA_FOR_ALL_LEVELS(plan_label)); }

}  // namespace amasia::cuda
