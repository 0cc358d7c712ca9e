// The launches of core/groups/morphology_cells.h, which has the method.

#include <array>

#include "core/planning/morphology_passes.hpp"
#include "core/planning/tiny_images.hpp"
#include "core/shared/order.h"
#include "cuda/runtime/groups.cuh"
#include "cuda/runtime/stores.cuh"
#include "cuda/runtime/windows.cuh"

namespace amasia::cuda {
namespace {

constexpr int kThreads = 128;

template <class T>
struct Images {
  Plane<const T> in, coarse, original;  ///< `coarse` may have no data
  Plane<T> out;
};

template <class T, int SHARING, bool kAligned>
struct Cells {
  static constexpr int GROUP = kThreads;
  static constexpr int SAMPLE_BYTES = sizeof(T);
  template <bool kIsAligned>
  using Rows = Window<T, 0, 2 * SAMPLE_BYTES, 0, kIsAligned>;

  struct Cell {
    MorphologyPass pass;
    int y, x, cols;
    bool has_coarse_rows, is_inside;
    Rows<kAligned> in, original;
    Rows<true> coarse;
    Plane<T> out;
  };

  __device__ static Cell cell_at(Pixel corner, const Images<T>& images, MorphologyPass pass) {
    const bool is_inside = images.in.contains(corner.y, corner.x);
    const auto [frame, y, x] = is_inside ? corner : Pixel{};
    return {pass,
            y,
            x,
            images.in.cols,
            images.coarse.data != nullptr,
            is_inside,
            {images.in.frame(frame), x},
            {images.original.frame(frame), x},
            {images.coarse.frame(frame), x},
            images.out.frame(frame)};
  }

  GROUP_FUNCTION void load_two(const Cell* cell, int image, int y, int apart, unsigned* words) {
    const auto rows = image == kCoarse ? cell->coarse.template load<2>(y, apart)
                                       : (image == kInput ? cell->in : cell->original).template load<2>(y, apart);
#pragma unroll
    for (int i = 0; i < 2 * kRowWords; ++i) words[i] = to_bits(rows[i / kRowWords][i % kRowWords]);
  }

  /// A row of floats is two stores, so its neighbours' parts do not follow each other.
  GROUP_FUNCTION void store_row(const Cell* cell, int y, const unsigned* words, bool is_first, bool is_last) {
    constexpr bool kIsSplit = kRowWords > 4;
    constexpr int kWords = kIsSplit ? 4 : kRowWords;
#pragma unroll
    for (int first = 0; first < kRowWords; first += kWords) {
      store_pixels<kAligned>(cell->out, y, cell->x + first,
                             pack_samples<float, kWords>([&](int i) { return words[first + i]; }), y < cell->out.rows,
                             is_first || kIsSplit, is_last || kIsSplit);
    }
  }

#include "core/groups/morphology_cells.h"
};

template <class T, int kSharing, bool kAligned>
__global__ void __launch_bounds__(kThreads) filter(Images<T> images, Strips cells, MorphologyPass pass) {
  using Own = Cells<T, kSharing, kAligned>;
  __shared__ uint4 room[kThreads * Own::kRoomForCell];
  const auto cell = Own::cell_at(corner_of(cells, Own::own_cell(pass, blockIdx.x)), images, pass);
  Own::filter_cell(&cell, room);
}

/// Its output is the coarse image.
template <class T, bool kAligned>
__global__ void __launch_bounds__(kThreads) coarsen(Images<T> images, Strips cells, MorphologyPass pass) {
  using Own = Cells<T, 8, kAligned>;
  const auto cell = Own::cell_at(corner_of(cells, thread_index()), images, pass);
  if (!cell.is_inside) return;
  Chunk<unsigned, Own::kRowWords> row;
  Own::coarsen_cell(&cell, row.values);
  *reinterpret_cast<decltype(row)*>(&cell.out(cell.y / 8, cell.x)) = row;
}

template <class T, bool kAligned>
auto filter_for(int sharing) {
  return std::array{filter<T, 2, kAligned>, filter<T, 4, kAligned>, filter<T, 8, kAligned>}.at(sharing / 4);
}

template <class T>
Pipeline plan_morphology(Runtime& runtime, const Morphology& morphology, BatchOf<T> size, Workspace& workspace) {
  if (morphology.aperture == 1) return plain_pipeline(runtime, morphology, size, workspace);
  const MorphologyCells plan(morphology, size);
  std::optional<ImagePiece> coarse;
  if (plan.has_coarse_rows()) coarse = workspace.scratch_image<T>(MorphologyCells::coarse_size(size));
  const auto run = [=, &runtime](MorphologyPass pass, const Surface& from, const Surface& original, const Surface& to) {
    Images<T> images{plane_of<const T>(from), {}, plane_of<const T>(original), plane_of<T>(to)};
    if (coarse) {
      launch(runtime, images.in.aligned ? coarsen<T, true> : coarsen<T, false>, blocks_for(plan.cells.count, kThreads),
             Images<T>{images.in, {}, images.in, plane_of<T>(coarse->surface())}, plan.cells, pass);
      images.coarse = plane_of<const T>(coarse->surface());
    }
    const bool is_aligned = images.in.aligned && images.original.aligned && images.out.aligned;
    launch(runtime, (is_aligned ? filter_for<T, true> : filter_for<T, false>)(plan.sharing()),
           {static_cast<unsigned>(plan.groups(kThreads)), kThreads}, images, plan.cells, pass);
  };
  return in_passes(morphology, size, workspace, run);
}

}  // namespace

Implementations tuned_morphology() { return implement(AMASIA_FOR_ALL_LEVELS(plan_morphology)); }

}  // namespace amasia::cuda
