// The launch of core/groups/ranked_tile.h, which has the method.

#include "cuda/median/wide.hpp"

#include "core/kernels/median_math.hpp"
#include "core/planning/ranked_tiles.hpp"
#include "cuda/runtime/groups.cuh"

#define ROOM
#define HAS_BIT_MATRICES (__CUDA_ARCH__ >= 800)

namespace amasia::cuda {
namespace {

template <class T, int SIDE>
struct Ranking {
  static constexpr int GROUP = RankedTiles::group_for(SIDE);
  static constexpr int KEY_BITS = 8 * sizeof(T);

  struct Tile {
    Plane<const T> in;
    Plane<T> out;   ///< from the tile's first square on
    int top, left;  ///< of the tile's input
    int rows, cols;
  };

  GROUP_FUNCTION unsigned key_at(const Tile* tile, int y, int x) {
    return key_of(tile->in.nearest(tile->top + y, tile->left + x));
  }
  GROUP_FUNCTION void copy_pixel(const Tile* tile, int from_y, int from_x, int y, int x) {
    tile->out(y, x) = tile->in.nearest(tile->top + from_y, tile->left + from_x);
  }

#include "core/groups/ranked_tile.h"
};

/// With kIsOnChip, there is a block for each tile. Otherwise a few blocks take them in turn, with a room each in
/// `rooms`.
template <class T, int kSide, bool kIsOnChip>
__global__ void __launch_bounds__(RankedTiles::group_for(kSide), kSide == RankedTiles::kSmallSide ? 4 : 1)
    filter_tiles(Plane<const T> in, Plane<T> outputs, Strips tiles, int aperture, unsigned* rooms) {
  extern __shared__ uint4 on_chip[];
  unsigned* room = kIsOnChip ? &on_chip->x : rooms + blockIdx.x * (RankedTiles::room_bytes(kSide) / sizeof(unsigned));
  for (unsigned index = blockIdx.x; index < tiles.count; index += gridDim.x) {
    const auto [frame, top, left] = corner_of(tiles, index);
    Plane<T> out = outputs.frame(frame).from_column(left);
    out.data = out.row(top);
    const typename Ranking<T, kSide>::Tile tile{in.frame(frame),
                                                out,
                                                top - aperture / 2,
                                                left - aperture / 2,
                                                min(tiles.rows, in.rows - top),
                                                min(tiles.cols, in.cols - left)};
    if (in.contains(top, left)) Ranking<T, kSide>::filter_tile(&tile, room, aperture);
    if (kIsOnChip) return;
  }
}

}  // namespace

template <class T>
Pipeline wide_median(Runtime& runtime, int aperture, BatchSize size, Workspace& workspace) {
  const std::size_t most_on_chip = most_shared_bytes(runtime);
  const RankedTiles tiles(aperture, size, sizeof(T), most_on_chip);
  const std::size_t bytes = RankedTiles::room_bytes(tiles.side);
  Grid grid{tiles.outputs.count, static_cast<unsigned>(RankedTiles::group_for(tiles.side)), bytes};
  auto kernel = tiles.side == RankedTiles::kSmallSide ? filter_tiles<T, RankedTiles::kSmallSide, true>
                                                      : filter_tiles<T, RankedTiles::kLargeSide, true>;
  std::optional<Piece<unsigned>> rooms;
  if (bytes > most_on_chip) {
    kernel = filter_tiles<T, RankedTiles::kLargeSide, false>;
    grid = {std::min(tiles.outputs.count, resident_blocks(runtime, kernel, grid.threads.x)), grid.threads};
    rooms = workspace.scratch<unsigned>(grid.blocks.x * bytes / sizeof(unsigned));
  } else {
    reserve_shared_bytes(runtime, kernel, bytes);
  }
  const auto run = [=, &runtime](const Operands& images) {
    launch(runtime, kernel, grid, plane_of<const T>(images.input()), plane_of<T>(images.output()), tiles.outputs,
           aperture, rooms ? rooms->get() : nullptr);
  };
  return runtime.described({{"median", run}}, "ranks in tiles of " + std::to_string(tiles.side));
}

template Pipeline wide_median<std::uint8_t>(Runtime&, int, BatchSize, Workspace&);
template Pipeline wide_median<std::uint16_t>(Runtime&, int, BatchSize, Workspace&);
template Pipeline wide_median<float>(Runtime&, int, BatchSize, Workspace&);

}  // namespace amasia::cuda
