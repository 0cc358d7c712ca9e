// The tuned histogram, and a mask in wide loads and stores. Bound by memory.

#include "cuda/otsu/levels.hpp"
#include "cuda/runtime/groups.cuh"
#include "cuda/runtime/pointwise.cuh"

namespace amasia::cuda {
namespace {

template <class T>
struct AboveLevel {
  Plane<const T> levels;

  [[nodiscard]] __device__ auto for_frame(unsigned frame) const {
    wait_for_previous_kernel();
    return [level = *levels.frame(frame).data](T pixel, bool /*is_pixel*/) { return pixel > level ? 255U : 0U; };
  }
};

template <int kThreads>
struct Listing {
  static constexpr int GROUP = kThreads;

#include "core/groups/otsu_search.h"
// It needs the search.
#include "core/groups/otsu_list.h"
};

template <int kThreads>
__global__ void __launch_bounds__(kThreads) find_by_lists(Plane<const std::uint16_t> in, Plane<std::uint16_t> levels) {
  extern __shared__ uint4 list_room[];
  const unsigned level = Listing<kThreads>::level_by_list(
      {in.frame(blockIdx.x).data, in.pitch / sizeof(std::uint16_t), in.rows, in.cols}, &list_room->x, nullptr);
  if (threadIdx.x == 0) *levels.frame(blockIdx.x).data = level;
}

auto list_finder(Runtime& runtime, BatchSize size) {
  const unsigned threads = listing_threads(size.frame);
  const auto kernel = threads == 64 ? find_by_lists<64> : find_by_lists<256>;
  reserve_shared_bytes(runtime, kernel, most_shared_bytes(runtime) - 1024);
  const Grid grid{static_cast<unsigned>(size.frames), threads, listed_levels_bytes(size.frame)};
  return [=, &runtime](const Surface& input, const Surface& levels) {
    launch(runtime, kernel, grid, plane_of<const std::uint16_t>(input), plane_of<std::uint16_t>(levels));
  };
}

template <class T>
Pipeline plan_otsu(Runtime& runtime, const Otsu& /*otsu*/, BatchOf<T> size, Workspace& workspace) {
  const auto mask = [&runtime, overlap = has_hopper_code(runtime, map_chunks<T, std::uint8_t, AboveLevel<T>>)](
                        const Surface& input, const Surface& levels, const Surface& output) {
    map_pixels<T, std::uint8_t>(runtime, input, output, AboveLevel<T>{plane_of<const T>(levels)}, overlap);
  };
  if (sizeof(T) == 2 && is_small_for_otsu(size, most_shared_bytes(runtime)))
    return runtime.described(listed_otsu_stages(size, workspace, list_finder(runtime, size), mask), "lists");
  return otsu_stages(runtime, Variant::tuned, size, workspace, FindLevels<T>(runtime), mask);
}

}  // namespace

Implementations tuned_otsu() { return implement(plan_otsu<std::uint8_t>, plan_otsu<std::uint16_t>); }

}  // namespace amasia::cuda
