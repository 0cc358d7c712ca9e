// One launch for small frames. A block takes as many whole frames as it has threads for their words, so its trees are
// whole components, and it can number and write them itself.

#include "cuda/label/small.hpp"

#include "cuda/label/runs.cuh"
#include "cuda/runtime/groups.cuh"

namespace amasia::cuda {
namespace {

template <class T, bool kAlignedInput, bool kAlignedOutput>
__global__ void __launch_bounds__(kLabelThreads)
    label_frames(Plane<const T> in, Plane<std::uint32_t> out, Plane<unsigned> counts, Strips words,
                 unsigned words_in_block, T threshold, bool at_corners) {
  __shared__ Word pixels[kLabelThreads];
  __shared__ Node nodes[kLabelThreads * kRuns];
  // A bit for each run that is a root. The upper half counts the roots in the block's earlier words.
  __shared__ std::uint32_t roots[kLabelThreads];
  __shared__ std::uint16_t labels[kLabelThreads][1 + kRuns];
  const Pixel own =
      corner_of(words, threadIdx.x < words_in_block ? blockIdx.x * words_in_block + threadIdx.x : words.count);
  const bool exists = own.y < in.rows;
  pixels[threadIdx.x] = load_foreground<kAlignedInput>(in.frame(own.frame), own.y, own.x, threshold);
  __syncthreads();
  const Parents parents{nodes, kLabelThreads};
  const Surroundings around(pixels, threadIdx.x, words.across.value, exists && own.y > 0, exists && own.x > 0);
  join_in_block(around, parents, at_corners);

  const unsigned runs = count_runs(around.here.pixels);
  std::uint32_t own_roots = 0;
  for (unsigned run = 0; run < runs; ++run) {
    const Node root = root_of<BlockAtomics>(parents, around.here.first() + run);
    labels[threadIdx.x][1 + run] = root;
    own_roots |= (root == around.here.first() + run) << run;
  }
  const unsigned earlier = sum_before<kLabelThreads>(__popc(own_roots));
  roots[threadIdx.x] = earlier << kRuns | own_roots;
  __syncthreads();

  const unsigned in_frame = divide(threadIdx.x, words.in_frame).remainder;
  const unsigned in_earlier_frames = roots[threadIdx.x - in_frame] >> kRuns;
  labels[threadIdx.x][0] = 0;
  for (unsigned run = 0; run < runs; ++run) {
    const Node root = labels[threadIdx.x][1 + run];
    labels[threadIdx.x][1 + run] = roots_up_to(roots[root / kRuns], root) - in_earlier_frames;
  }
  if (counts.data != nullptr && exists && in_frame == words.in_frame.value - 1)
    *counts.frame(own.frame).data = earlier + __popc(own_roots) - in_earlier_frames;
  write_words<kAlignedOutput, true>(out, own, around.here.pixels, labels);
}

}  // namespace

template <class T>
Pipeline label_small_frames(Runtime& runtime, const Label& label, BatchOf<T> size) {
  const Strips words = cut_into_strips(size, kLabelWordPixels, 1);
  const unsigned words_in_block = kLabelThreads / words.in_frame.value * words.in_frame.value;
  const auto run = [=, &runtime](const Operands& images) {
    const auto in = plane_of<const T>(images.input());
    const auto out = plane_of<std::uint32_t>(images.output());
    const auto for_aligned_output = in.aligned ? label_frames<T, true, true> : label_frames<T, false, true>;
    launch(runtime, out.aligned ? for_aligned_output : label_frames<T, false, false>,
           {ceil_div(words.count, words_in_block), kLabelThreads}, in, out,
           images.has_output(1) ? plane_of<unsigned>(images.output(1)) : Plane<unsigned>{}, words, words_in_block,
           threshold_as<T>(label.threshold), label.connectivity == 8);
  };
  return runtime.described({{"labels", run}}, "whole frames");
}

template Pipeline label_small_frames(Runtime&, const Label&, BatchOf<std::uint8_t>);
template Pipeline label_small_frames(Runtime&, const Label&, BatchOf<std::uint16_t>);
template Pipeline label_small_frames(Runtime&, const Label&, BatchOf<float>);

}  // namespace amasia::cuda
