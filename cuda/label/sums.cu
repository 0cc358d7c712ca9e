#include "cuda/label/sums.cuh"

namespace amasia::cuda {
namespace {

/// A block for each frame, and some consecutive segments for each thread.
template <int kThreads>
__global__ void __launch_bounds__(kThreads) sum_segments(unsigned* totals, unsigned segments, Plane<unsigned> counts) {
  take_turn();
  totals += std::size_t{blockIdx.x} * segments;
  const unsigned each = ceil_div(segments, kThreads);
  const unsigned begin = threadIdx.x * each;
  const unsigned end = min(begin + each, segments);
  unsigned own = 0;
  for (unsigned i = begin; i < end; ++i) own += totals[i];
  unsigned sum = sum_before<kThreads>(own);
  for (unsigned i = begin; i < end; ++i) {
    const unsigned total = totals[i];
    totals[i] = sum;
    sum += total;
  }
  if (counts.data != nullptr && threadIdx.x == kThreads - 1) *counts.frame(blockIdx.x).data = sum;
}

}  // namespace

void sum_earlier_segments(const Runtime& runtime, unsigned* totals, unsigned segments, const Operands& images,
                          bool overlap) {
  // Many small frames would leave large blocks idle.
  const auto [kernel, threads] =
      segments <= 256 ? std::pair(&sum_segments<kWarp>, kWarp) : std::pair(&sum_segments<1024>, 1024);
  launch_early(overlap, runtime, kernel, {static_cast<unsigned>(images.input().frames), static_cast<unsigned>(threads)},
               totals, segments, images.has_output(1) ? plane_of<unsigned>(images.output(1)) : Plane<unsigned>{});
}

}  // namespace amasia::cuda
