// Union-find with a node for each pixel. A component's root is its first pixel, and its label counts the roots so far.

#include <algorithm>
#include <span>
#include <utility>

#include "amasia/label.hpp"
#include "core/arithmetic.hpp"
#include "core/kernels/forest.hpp"
#include "openmp/runtime/atomics.hpp"
#include "openmp/runtime/backend.hpp"
#include "openmp/runtime/pixels.hpp"

namespace amasia::openmp {
namespace {

constexpr std::size_t kSegment = 256;

/// Frames follow each other in these arrays.
struct Forest {
  Size size;
  std::size_t segments;  ///< in a frame
  Node* all_parents;
  std::uint8_t* all_ranks;
  std::uint32_t* all_totals;

  [[nodiscard]] Node node_at(std::size_t y, std::size_t x) const { return static_cast<Node>(y * size.cols + x); }
  [[nodiscard]] Node* parents(std::size_t frame) const { return all_parents + frame * size.pixels(); }
  /// How many roots come before a pixel in its segment.
  [[nodiscard]] std::uint8_t* ranks(std::size_t frame) const { return all_ranks + frame * size.pixels(); }
  /// Of the roots in each segment, and later in all the segments before it.
  [[nodiscard]] std::uint32_t* totals(std::size_t frame) const { return all_totals + frame * segments; }
};

template <class T>
void join(BatchView<const T> input, Label label, const Forest& forest, int threads) {
  for_each_pixel(input.size, threads, [&](std::size_t frame, std::size_t y, std::size_t x) {
    forest.parents(frame)[forest.node_at(y, x)] = forest.node_at(y, x);
  });
  for_each_pixel(input.size, threads, [=, &forest](std::size_t frame, std::size_t y, std::size_t x) {
    const auto in = input.frame(frame);
    if (!(in(y, x) > label.threshold.value)) return;
    // A step off the top or the left wraps round to a huge index.
    const auto join_with = [&](std::size_t row, std::size_t col) {
      if (row >= in.size.rows || col >= in.size.cols || !(in(row, col) > label.threshold.value)) return false;
      unite<Atomics>(forest.parents(frame), forest.node_at(y, x), forest.node_at(row, col));
      return true;
    };
    join_with(y, x - 1);
    // The pixel above has joined its own neighbours.
    if (join_with(y - 1, x) || label.connectivity == 4) return;
    join_with(y - 1, x - 1);
    join_with(y - 1, x + 1);
  });
}

template <class T>
void number(const Operands& images, double threshold, const Forest& forest, int threads) {
  const auto input = batch_of<const T>(images.input());
  const std::size_t frames = input.size.frames;
  for_each_frame_row({frames, {forest.segments, 1}}, threads, [=, &forest](std::size_t frame, std::size_t segment) {
    const auto in = input.frame(frame);
    std::uint32_t roots = 0;
    for (std::size_t node = segment * kSegment; node < std::min((segment + 1) * kSegment, in.size.pixels()); ++node) {
      const auto root = forest.parents(frame)[node];
      const auto cols = static_cast<Node>(in.size.cols);
      if (root == node && in(root / cols, root % cols) > threshold)
        forest.ranks(frame)[node] = static_cast<std::uint8_t>(roots++);
    }
    forest.totals(frame)[segment] = roots;
  });
  for_each_frame_row({frames, {1, 1}}, threads, [&](std::size_t frame, std::size_t) {
    std::uint32_t sum = 0;
    for (std::uint32_t& total : std::span(forest.totals(frame), forest.segments)) sum += std::exchange(total, sum);
    if (images.has_output(1)) *batch_of<std::uint32_t>(images.output(1)).frame(frame).data = sum;
  });
}

template <class T>
void write_labels(BatchView<const T> input, double threshold, const Forest& forest, BatchView<std::uint32_t> output,
                  int threads) {
  for_each_pixel(input.size, threads, [=, &forest](std::size_t frame, std::size_t y, std::size_t x) {
    std::uint32_t label = 0;
    if (input.frame(frame)(y, x) > threshold) {
      const Node root = root_of<Atomics>(forest.parents(frame), forest.node_at(y, x));
      label = forest.totals(frame)[root / kSegment] + forest.ranks(frame)[root] + 1;
    }
    output.frame(frame)(y, x) = label;
  });
}

template <class T>
Pipeline plan_label(Runtime& runtime, const Label& label, BatchOf<T> size, Workspace& workspace) {
  const std::size_t segments = ceil_div(size.frame.pixels(), kSegment);
  const auto forest = [=, parents = workspace.scratch<Node>(size.pixels()),
                       ranks = workspace.scratch<std::uint8_t>(size.pixels()),
                       totals = workspace.scratch<std::uint32_t>(size.frames * segments)] {
    return Forest{size.frame, segments, parents.get(), ranks.get(), totals.get()};
  };
  const int threads = runtime.team().threads;
  const auto input = [](const Operands& images) { return batch_of<const T>(images.input()); };
  return {{"components", [=](const Operands& images) { join(input(images), label, forest(), threads); }},
          {"numbering", [=](const Operands& images) { number<T>(images, label.threshold, forest(), threads); }},
          {"labels", [=](const Operands& images) {
             write_labels(input(images), label.threshold, forest(), batch_of<std::uint32_t>(images.output()), threads);
           }}};
}

}  // namespace

Implementations plain_label() { return implement(AMASIA_FOR_ALL_LEVELS(plan_label)); }

}  // namespace amasia::openmp
