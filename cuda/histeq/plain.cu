#include <algorithm>

#include "amasia/histeq.hpp"
#include "cuda/histeq/counts.hpp"
#include "cuda/runtime/launch.cuh"

namespace amasia::cuda {
namespace {

/// A block has one thread for each level. It counts its rows in shared memory, then adds to its frame's total.
__global__ void count_levels(Plane<const std::uint8_t> inputs, Plane<std::uint32_t> counts) {
  __shared__ std::uint32_t own[kLevels];
  const unsigned frame = blockIdx.x;
  const auto in = inputs.frame(frame);
  own[threadIdx.x] = 0;
  __syncthreads();
  for (int y = static_cast<int>(blockIdx.y); y < in.rows; y += static_cast<int>(gridDim.y)) {
    const std::uint8_t* row = in.row(y);
    for (int x = static_cast<int>(threadIdx.x); x < in.cols; x += kLevels) atomicAdd(&own[row[x]], 1);
  }
  __syncthreads();
  atomicAdd(&counts.frame(frame).data[threadIdx.x], own[threadIdx.x]);
}

/// A block for each frame.
__global__ void build_tables(Plane<std::uint32_t> all_counts, std::uint32_t pixels, std::uint8_t* tables) {
  const std::uint32_t* counts = all_counts.frame(blockIdx.x).data;
  std::uint32_t up_to = 0;
  std::uint32_t lowest = 0;
  for (unsigned level = 0; level <= threadIdx.x; ++level) {
    up_to += counts[level];
    if (lowest == 0) lowest = up_to;
  }
  tables[thread_index()] = equalized(threadIdx.x, up_to, lowest, pixels);
}

__global__ void map_levels(Plane<const std::uint8_t> in, const std::uint8_t* tables, Plane<std::uint8_t> out) {
  const auto [frame, y, x] = own_pixel(in);
  if (in.contains(y, x)) out.frame(frame)(y, x) = tables[frame * kLevels + in.frame(frame)(y, x)];
}

void add_counts(const Runtime& runtime, const Surface& input, const Surface& counts) {
  constexpr std::size_t kEnoughBlocks = 1024;
  const std::size_t blocks_in_frame = std::min(input.size.rows, ceil_div(kEnoughBlocks, input.frames));
  launch(runtime, count_levels, {dim3(input.frames, blocks_in_frame), kLevels}, plane_of<const std::uint8_t>(input),
         plane_of<std::uint32_t>(counts));
}

Pipeline plan_histogram(Runtime& runtime, const Histogram& /*histogram*/, BatchSize /*size*/) {
  return {{"histogram", [&runtime](const Operands& images) {
             clear_counts(runtime, images.output());
             add_counts(runtime, images.input(), images.output());
           }}};
}

__global__ void count_words(Plane<const std::uint16_t> in, Plane<std::uint32_t> counts) {
  const auto [frame, y, x] = own_pixel(in);
  if (in.contains(y, x)) atomicAdd(&counts.frame(frame).data[in.frame(frame)(y, x)], 1);
}

Pipeline plan_word_histogram(Runtime& runtime, const Histogram& /*histogram*/, BatchOf<std::uint16_t> size) {
  return {{"histogram", [size, &runtime](const Operands& images) {
             clear_counts(runtime, images.output());
             launch(runtime, count_words, pixel_grid(size), plane_of<const std::uint16_t>(images.input()),
                    plane_of<std::uint32_t>(images.output()));
           }}};
}

Pipeline plan_histeq(Runtime& runtime, const Histeq& /*histeq*/, BatchSize size, Workspace& workspace) {
  const ImagePiece counts = workspace.scratch_image<std::uint32_t>({size.frames, {1, kLevels}});
  const auto tables = workspace.scratch<std::uint8_t>(size.frames * kLevels);
  const auto count = [=, &runtime](const Operands& images) {
    runtime.queue().fill(counts.surface().memory, 0, counts.surface().span_bytes());
    add_counts(runtime, images.input(), counts.surface());
  };
  const auto map = [=, &runtime](const Operands& images) {
    launch(runtime, build_tables, {static_cast<unsigned>(size.frames), kLevels},
           plane_of<std::uint32_t>(counts.surface()), static_cast<std::uint32_t>(size.frame.pixels()), tables.get());
    launch(runtime, map_levels, pixel_grid(size), plane_of<const std::uint8_t>(images.input()), tables.get(),
           plane_of<std::uint8_t>(images.output()));
  };
  return {{"histogram", count}, {"mapping", map}};
}

}  // namespace

Implementations plain_histeq() { return implement(plan_histeq, plan_histogram, plan_word_histogram); }

}  // namespace amasia::cuda
