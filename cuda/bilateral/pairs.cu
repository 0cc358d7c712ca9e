// See core/groups/paired_strip.h.

#include "cuda/bilateral/pairs.hpp"

#include <string>

#include "core/planning/paired_strips.hpp"
#include "cuda/bilateral/sums.cuh"
#include "cuda/runtime/groups.cuh"

namespace amasia::cuda {
namespace {

template <class T>
struct Smoothing {
  struct PairedFrame {
    Plane<const T> in;
    Plane<T> out;
    Falloff falloff;
  };

  GROUP_FUNCTION PairedFrame frame_in(const PairedFrame& batch, unsigned index) {
    return {batch.in.frame(index), batch.out.frame(index), batch.falloff};
  }

  GROUP_FUNCTION float level_at(const PairedFrame* frame, int y, int x) {
    return scaled_level(frame->in.nearest(y, x), frame->falloff.scale);
  }

  GROUP_FUNCTION void put_mean(const PairedFrame* frame, int y, int x, PairCell cell) {
    frame->out(y, x) = WeightedSums{cell.weights, cell.pull}.sample(cell.level, frame->in(y, x), frame->falloff);
  }

#include "core/groups/paired_strip.h"
};

template <class T>
__global__ void __launch_bounds__(kMostPairedThreads, 2)
    smooth_pairs(Plane<const T> in, Plane<T> out, PairedStrips strips, Falloff falloff) {
  extern __shared__ PairCell cells[];
  Smoothing<T>::smooth_paired_share({in, out, falloff}, strips, blockIdx.x, in.rows, in.cols, falloff.spatial,
                                    static_cast<int>(blockDim.x), cells);
}

}  // namespace

template <class T>
std::optional<Pipeline> in_pairs(Runtime& runtime, int radius, Falloff falloff, BatchSize size, BatchSize call) {
  const std::size_t most_bytes = most_shared_bytes(runtime);
  reserve_shared_bytes(runtime, smooth_pairs<T>, most_bytes);
  const auto plan = paired_strips_for(size, call, radius, [&](int threads, std::size_t bytes) {
    return bytes > most_bytes ? 0 : resident_blocks(runtime, smooth_pairs<T>, threads, bytes);
  });
  if (!plan) return std::nullopt;
  const Grid grid{plan->groups, static_cast<unsigned>(plan->threads), plan->room_bytes};
  const auto run = [=, &runtime, strips = plan->strips](const Operands& images) {
    launch(runtime, smooth_pairs<T>, grid, plane_of<const T>(images.input()), plane_of<T>(images.output()), strips,
           falloff);
  };
  return runtime.described({{"bilateral", run}}, "pairs, threads=" + std::to_string(plan->threads));
}

template std::optional<Pipeline> in_pairs<std::uint8_t>(Runtime&, int, Falloff, BatchSize, BatchSize);
template std::optional<Pipeline> in_pairs<std::uint16_t>(Runtime&, int, Falloff, BatchSize, BatchSize);
template std::optional<Pipeline> in_pairs<float>(Runtime&, int, Falloff, BatchSize, BatchSize);

}  // namespace amasia::cuda
