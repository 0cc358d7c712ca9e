#include <algorithm>

#include "amasia/histeq.hpp"
#include "core/kernels/histeq_math.hpp"
#include "cuda/runtime/backend.hpp"
#include "cuda/runtime/launch.cuh"

namespace amasia::cuda {
namespace {

/// A block has one thread for each level. It counts its rows in shared memory, then adds to the total.
__global__ void count_levels(Plane<const std::uint8_t> in, std::uint32_t* counts) {
  __shared__ std::uint32_t own[kLevels];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (int y = static_cast<int>(blockIdx.x); y < in.rows; y += static_cast<int>(gridDim.x)) {
    const std::uint8_t* row = in.row(y);
    for (int x = static_cast<int>(threadIdx.x); x < in.cols; x += kLevels) atomicAdd(&own[row[x]], 1);
  }
  __syncthreads();
  atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}

__global__ void build_table(const std::uint32_t* counts, std::uint32_t pixels, std::uint8_t* table) {
  std::uint32_t up_to = 0;
  std::uint32_t lowest = 0;
  for (unsigned level = 0; level <= threadIdx.x; ++level) {
    up_to += counts[level];
    if (lowest == 0) lowest = up_to;
  }
  table[threadIdx.x] = equalized(threadIdx.x, up_to, lowest, pixels);
}

__global__ void map_levels(Plane<const std::uint8_t> in, const std::uint8_t* table, Plane<std::uint8_t> out) {
  const auto [y, x] = own_pixel(in.cols);
  if (in.contains(y, x)) out(y, x) = table[in(y, x)];
}

void histogram(Runtime& runtime, const Surface& input, std::uint32_t* counts) {
  constexpr std::size_t kMostBlocks = 1024;
  runtime.fill(counts, 0, kLevels * sizeof(std::uint32_t));
  launch(runtime, count_levels, {static_cast<unsigned>(std::min(input.size.rows, kMostBlocks)), kLevels},
         plane_of<const std::uint8_t>(input), counts);
}

Pipeline plan_histogram(Runtime& runtime, const Histogram& /*histogram*/, Size /*size*/) {
  return {{"histogram", [&runtime](const Operands& images) {
             histogram(runtime, images.input, view_of<std::uint32_t>(images.output).data);
           }}};
}

Pipeline plan_histeq(Runtime& runtime, const Histeq& /*histeq*/, Size size) {
  const auto counts = runtime.allocate_array<std::uint32_t>(kLevels);
  const auto table = runtime.allocate_array<std::uint8_t>(kLevels);
  const auto count = [=, &runtime](const Operands& images) { histogram(runtime, images.input, counts.get()); };
  const auto map = [=, &runtime](const Operands& images) {
    launch(runtime, build_table, {1, kLevels}, counts.get(), static_cast<std::uint32_t>(size.pixels()), table.get());
    launch(runtime, map_levels, pixel_grid(size), plane_of<const std::uint8_t>(images.input), table.get(),
           plane_of<std::uint8_t>(images.output));
  };
  return {{"histogram", count}, {"mapping", map}};
}

}  // namespace

Implementations plain_histeq() { return implement(plan_histeq, plan_histogram); }

}  // namespace amasia::cuda
