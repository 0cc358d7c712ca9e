// The histogram of 16-bit samples, by core/shared/count_cache.h. Bound by atomics.

#include "cuda/histeq/words.hpp"

#include "core/shared/count_cache.h"
#include "cuda/histeq/counts.hpp"
#include "cuda/runtime/launch.cuh"

namespace amasia::cuda {
namespace {

constexpr int kThreads = 512;

__global__ void __launch_bounds__(kThreads)
    count_words(Plane<const std::uint16_t> inputs, Plane<std::uint32_t> outputs, Strips pieces) {
  __shared__ unsigned slots[COUNT_SLOTS];
  const auto [frame, top, left] = corner_of(pieces, blockIdx.x);
  const auto in = inputs.frame(frame);
  std::uint32_t* counts = outputs.frame(frame).data;
  for (unsigned slot = threadIdx.x; slot < COUNT_SLOTS; slot += kThreads) slots[slot] = 0;
  __syncthreads();
  const int cols = min(pieces.cols, in.cols - left);
  const int pixels = cols * min(pieces.rows, in.rows - top);
#pragma unroll 4
  for (int i = static_cast<int>(threadIdx.x); i < pixels; i += kThreads) {
    const unsigned level = __ldg(&in(top + i / cols, left + i % cols));
    unsigned* slot = &slots[slot_of(level)];
    const unsigned content = atomicCAS(slot, 0, first_count_of(level));
    if (content != 0 && is_counting(content, level)) atomicAdd(slot, 1);
    if (content != 0 && !is_counting(content, level)) atomicAdd(&counts[level], 1);
  }
  __syncthreads();
  for (unsigned slot = threadIdx.x; slot < COUNT_SLOTS; slot += kThreads) {
    if (slots[slot] != 0) atomicAdd(&counts[level_counted(slot, slots[slot])], count_in(slots[slot]));
  }
}

}  // namespace

Pipeline tuned_word_histogram(Runtime& runtime, const Histogram& /*histogram*/, BatchOf<std::uint16_t> size) {
  const Strips pieces = pieces_for_counting(size, static_cast<std::size_t>(runtime.info().compute_units));
  return {{"histogram", [pieces, &runtime](const Operands& images) {
             clear_counts(runtime, images.output());
             launch(runtime, count_words, {pieces.count, kThreads}, plane_of<const std::uint16_t>(images.input()),
                    plane_of<std::uint32_t>(images.output()), pieces);
           }}};
}

}  // namespace amasia::cuda
