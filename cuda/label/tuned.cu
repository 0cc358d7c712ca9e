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
#include "cuda/label/runs.cuh"
#include "cuda/label/small.hpp"
#include "cuda/label/sums.cuh"

namespace amasia::cuda {
namespace {

constexpr unsigned kThreads = kLabelThreads;
constexpr unsigned kTileWords = 8;  // across
constexpr unsigned kTileHeight = kThreads / kTileWords;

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
  join_in_block(around, parents, connectivity == 8);
  if (!in.contains(y, x)) return;

  const Place& here = around.here;
  const Planes own = planes.frame(frame);
  const unsigned across = own.words.across.value;
  const unsigned corner = top * across + left / kLabelWordPixels;
  const auto in_frame = [&](unsigned word) { return corner + word / kTileWords * across + word % kTileWords; };
  const unsigned word = in_frame(threadIdx.x);
  std::uint32_t roots = 0;
  for (unsigned run = 0; run < count_runs(here.pixels); ++run) {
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
    if (parent == node) return earlier_segments + roots_up_to(roots, node);
    node = parent;
  }
}

/// Each thread finds the labels of its word's runs.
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
  const auto [y, x] = divide(word, own.words.across);
  write_words<kAligned, false>(out, {frame, static_cast<int>(y), static_cast<int>(x * kLabelWordPixels)}, own_pixels,
                               labels);
}

Planes planes_in(const RunPlanes& memory) {
  return {memory.words, memory.pixels.get(), memory.roots.get(), memory.parents.get(), memory.totals.get()};
}

template <class T>
Pipeline plan_label(Runtime& runtime, const Label& label, BatchOf<T> size, Workspace& workspace) {
  if (is_small_for_label(size, kThreads)) return label_small_frames(runtime, label, size);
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
