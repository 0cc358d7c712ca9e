// Union-find with a node for each pixel. A component's root is its first pixel, and its label counts the roots so far.

#include "amasia/label.hpp"
#include "core/kernels/forest.hpp"
#include "core/kernels/label_math.hpp"
#include "cuda/label/sums.cuh"
#include "cuda/runtime/atomics.cuh"

namespace amasia::cuda {
namespace {

constexpr unsigned kSegment = 256;

/// Frames follow each other in these arrays.
struct Forest {
  Node* parents;
  std::uint8_t* ranks;  ///< how many roots come before a pixel in its segment
  unsigned* totals;     ///< of the roots in each segment
  unsigned pixels;
  unsigned segments;

  __device__ Forest frame(std::size_t index) const {
    return {parents + index * pixels, ranks + index * pixels, totals + index * segments, pixels, segments};
  }
};

template <class T>
__device__ Node node_at(const Plane<const T>& in, int y, int x) {
  return static_cast<Node>(y) * in.cols + x;
}

template <class T>
__global__ void plant(Plane<const T> inputs, Forest forest) {
  const auto [frame, y, x] = own_pixel(inputs);
  if (inputs.contains(y, x)) forest.frame(frame).parents[node_at(inputs, y, x)] = node_at(inputs, y, x);
}

template <class T>
__global__ void join(Plane<const T> inputs, T threshold, int connectivity, Forest forest) {
  const auto [frame, y, x] = own_pixel(inputs);
  const auto in = inputs.frame(frame);
  if (!in.contains(y, x) || !(in(y, x) > threshold)) return;
  Node* parents = forest.frame(frame).parents;
  const auto join_with = [&, y = y, x = x](int dy, int dx) {
    if (!in.contains(y + dy, x + dx) || !(in(y + dy, x + dx) > threshold)) return false;
    unite<DeviceAtomics>(parents, node_at(in, y, x), node_at(in, y + dy, x + dx));
    return true;
  };
  join_with(0, -1);
  // The pixel above has joined its own neighbours.
  if (join_with(-1, 0) || connectivity == 4) return;
  join_with(-1, -1);
  join_with(-1, 1);
}

template <class T>
__global__ void rank_roots(Plane<const T> inputs, T threshold, Forest forest) {
  const unsigned frame = blockIdx.x / forest.segments;
  const unsigned segment = blockIdx.x % forest.segments;
  const Forest own = forest.frame(frame);
  const Node node = segment * kSegment + threadIdx.x;
  const bool is_root =
      node < own.pixels && own.parents[node] == node &&
      inputs.frame(frame)(static_cast<int>(node / inputs.cols), static_cast<int>(node % inputs.cols)) > threshold;
  const unsigned rank = sum_before<kSegment>(static_cast<unsigned>(is_root));
  if (is_root) own.ranks[node] = rank;
  if (threadIdx.x == kSegment - 1) own.totals[segment] = rank + static_cast<unsigned>(is_root);
}

template <class T>
__global__ void write_labels(Plane<const T> inputs, T threshold, Forest forest, Plane<std::uint32_t> outputs) {
  const auto [frame, y, x] = own_pixel(inputs);
  if (!inputs.contains(y, x)) return;
  std::uint32_t label = 0;
  if (inputs.frame(frame)(y, x) > threshold) {
    const Forest own = forest.frame(frame);
    const Node root = root_of<DeviceAtomics>(own.parents, node_at(inputs, y, x));
    label = own.totals[root / kSegment] + own.ranks[root] + 1;
  }
  outputs.frame(frame)(y, x) = label;
}

template <class T>
Pipeline plan_label(Runtime& runtime, const Label& label, BatchOf<T> size, Workspace& workspace) {
  const T threshold = threshold_as<T>(label.threshold);
  const auto segments = static_cast<unsigned>(ceil_div(size.frame.pixels(), kSegment));
  const Grid per_segment{checked_count(size.frames * segments), kSegment};
  const auto forest = [=, parents = workspace.scratch<Node>(size.pixels()),
                       ranks = workspace.scratch<std::uint8_t>(size.pixels()),
                       totals = workspace.scratch<unsigned>(size.frames * segments)] {
    return Forest{parents.get(), ranks.get(), totals.get(), static_cast<unsigned>(size.frame.pixels()), segments};
  };
  const auto input = [](const Operands& images) { return plane_of<const T>(images.input()); };
  const auto components = [=, &runtime](const Operands& images) {
    launch(runtime, plant<T>, pixel_grid(size), input(images), forest());
    launch(runtime, join<T>, pixel_grid(size), input(images), threshold, label.connectivity, forest());
  };
  const auto numbering = [=, &runtime](const Operands& images) {
    launch(runtime, rank_roots<T>, per_segment, input(images), threshold, forest());
    sum_earlier_segments(runtime, forest().totals, segments, images);
  };
  const auto labels = [=, &runtime](const Operands& images) {
    launch(runtime, write_labels<T>, pixel_grid(size), input(images), threshold, forest(),
           plane_of<std::uint32_t>(images.output()));
  };
  return {{"components", components}, {"numbering", numbering}, {"labels", labels}};
}

}  // namespace

Implementations plain_label() { return implement(AMASIA_FOR_ALL_LEVELS(plan_label)); }

}  // namespace amasia::cuda
