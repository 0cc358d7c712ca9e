#include "cuda/otsu/levels.hpp"

#include "cuda/runtime/groups.cuh"

namespace amasia::cuda {
namespace {

template <class T>
struct Searching {
  using Parts = OtsuParts<T>;
  static constexpr int GROUP = Parts::kGroup;

#include "core/groups/otsu_search.h"

  __device__ static Search of(const Plane<const unsigned>& counts, Split* splits, unsigned frame) {
    return search_of(counts.frame(frame).data, Parts::kLevels, Parts::kCount, splits, frame);
  }
};

template <class T>
__global__ void sum_parts(Plane<const unsigned> counts, Split* splits) {
  take_turn();
  const auto search = Searching<T>::of(counts, splits, blockIdx.x);
  Searching<T>::sum_part(&search, blockIdx.y, nullptr);
}

template <class T>
__global__ void search_parts(Plane<const unsigned> counts, Split* splits) {
  __shared__ Split rivals[Searching<T>::GROUP];
  take_turn();
  const auto search = Searching<T>::of(counts, splits, blockIdx.x);
  Searching<T>::search_part(&search, blockIdx.y, nullptr, rivals);
}

template <class T>
__global__ void choose_levels(Plane<const unsigned> counts, Split* splits, Plane<T> levels) {
  __shared__ Split rivals[Searching<T>::GROUP];
  take_turn();
  const auto search = Searching<T>::of(counts, splits, blockIdx.x);
  const unsigned level = Searching<T>::best_level(&search, rivals);
  if (threadIdx.x == 0) *levels.frame(blockIdx.x).data = level;
}

}  // namespace

template <class T>
FindLevels<T>::FindLevels(const Runtime& runtime)
    : runtime_(runtime), overlap_(has_hopper_code(runtime, sum_parts<T>)) {}

template <class T>
void FindLevels<T>::operator()(const Surface& counts, Piece<Split> splits, const Surface& levels) const {
  const auto all = plane_of<const unsigned>(counts);
  const Grid per_part{dim3(counts.frames, OtsuParts<T>::kCount), OtsuParts<T>::kGroup};
  launch_early(overlap_, runtime_, sum_parts<T>, per_part, all, splits.get());
  launch_early(overlap_, runtime_, search_parts<T>, per_part, all, splits.get());
  launch_early(overlap_, runtime_, choose_levels<T>, {per_part.blocks.x, per_part.threads}, all, splits.get(),
               plane_of<T>(levels));
}

template class FindLevels<std::uint8_t>;
template class FindLevels<std::uint16_t>;

}  // namespace amasia::cuda
