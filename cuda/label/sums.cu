#include "cuda/label/sums.cuh"

namespace amasia::cuda {
namespace {

constexpr unsigned kMostThreads = 1024;

/// A block for each frame, and some consecutive segments for each thread.
__global__ void __launch_bounds__(kMostThreads) sum_segments(unsigned* totals, unsigned segments) {
  take_turn();
  totals += std::size_t{blockIdx.x} * segments;
  const unsigned each = ceil_div(segments, blockDim.x);
  const unsigned begin = threadIdx.x * each;
  const unsigned end = min(begin + each, segments);
  unsigned own = 0;
  for (unsigned i = begin; i < end; ++i) own += totals[i];
  unsigned sum = sum_before(own);
  for (unsigned i = begin; i < end; ++i) {
    const unsigned total = totals[i];
    totals[i] = sum;
    sum += total;
  }
}

}  // namespace

void sum_earlier_segments(const Runtime& runtime, unsigned* totals, unsigned segments, std::size_t frames,
                          bool overlap) {
  const Grid grid{static_cast<unsigned>(frames), std::min(round_up(segments, kWarp), kMostThreads)};
  launch_early(overlap, runtime, sum_segments, grid, totals, segments);
}

}  // namespace amasia::cuda
