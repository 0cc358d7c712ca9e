// The front end (front_end.cpp) leaves two bit planes. Hysteresis (core/kernels/hysteresis.hpp) then takes tiles of
// 64x64 pixels, a word to a row, in three parallel passes whatever the image. A thread takes whole frames through all
// of that with one pair of planes, which stays in its cache. Frames that are too few for that are split in each pass.

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "amasia/canny.hpp"
#include "core/planning/bit_planes.hpp"
#include "openmp/canny/bits.hpp"
#include "openmp/runtime/atomics.hpp"
#include "openmp/runtime/backend.hpp"
#include "openmp/runtime/bulk.hpp"

namespace amasia::openmp {
namespace {

struct Cpu : Atomics {
  using Word = std::uint64_t;
  static constexpr int kSweeps = 1;

  static int any_bit(Word bits) { return std::countr_zero(bits); }
  /// Doubles its stride, for want of an instruction that reverses bits.
  static Word fill_downwards(Word mask, Word seeds) {
    for (int distance = 1; distance < kBits<Word>; distance *= 2) {
      seeds |= mask & seeds >> distance;
      mask &= mask >> distance;
    }
    return seeds;
  }
};

using Tiles = Hysteresis<Cpu>;

using Flood = TileFlood<Cpu, Cpu::Word*>;

/// The memory of a thread's floods.
class FloodRows {
 public:
  Flood flood() { return {&weak_[1], &frontier_[1]}; }

 private:
  std::array<Cpu::Word, Tiles::kSide + 2> weak_{};
  std::array<Cpu::Word, Tiles::kSide + 2> frontier_{};
};

// The passes of the hysteresis, for one tile.

/// A tile with no candidate is common in photographs, and in the slivers at the far sides of small frames.
void settle(const Tiles& tiles, unsigned tile, Flood flood) {
  const Cpu::Word* first =
      tiles.candidates + std::size_t{tile / tiles.across} * Tiles::kSide * tiles.stride + tile % tiles.across;
  for (std::size_t row = 0; row < Tiles::kSide; ++row) {
    if (first[row * tiles.stride] == 0) continue;
    tiles.settle(tile, flood);
    return;
  }
  std::fill_n(tiles.sides + std::size_t{tile} * Tiles::kSides, Tiles::kSides, Tiles::Side{});
}

void unite(const Tiles& tiles, unsigned tile, Flood /*flood*/) {
  for (int side = 0; side < Tiles::kSides; ++side) {
    tiles.for_each_contact(tile, side, [&](auto a, auto b) { tiles.unite(a, b); });
  }
}

void finish(const Tiles& tiles, unsigned tile, Flood flood) {
  Cpu::Word seeds[Tiles::kSides] = {};
  for (int side = 0; side < Tiles::kSides; ++side) {
    tiles.for_each_node(tile, side,
                        [&](int at) { seeds[side] |= tiles.is_edge(tile, side, at) ? Cpu::Word{3} << at : 0; });
  }
  tiles.finish(tile, seeds, flood);
}

/// How many frames lie one below another in a thread's planes. An empty row between them stops every chain.
std::size_t frames_to_stack(std::size_t rows, std::size_t frames_each) {
  constexpr std::size_t kMostRows = 1024;
  if (rows % Tiles::kSide == 0) return 1;
  return std::max<std::size_t>(1, std::min(kMostRows / (rows + 1), frames_each));
}

class TunedCanny {
 public:
  TunedCanny(const Runtime& runtime, int aperture, Thresholds limits, BatchSize size, Workspace& workspace)
      : team_(runtime.team()),
        size_(size.frame),
        whole_(team_.whole_frames(size)),
        split_(size.frames - whole_),
        stacked_(frames_to_stack(size_.rows, whole_ / team_.size())),
        aperture_(aperture),
        limits_(limits),
        stream_(runtime.should_stream(size.pixels())) {
    const Size plane{top_of(stacked_) - 1, size_.cols};
    for (std::size_t i = 0; i < std::min(size.frames, team_.size()); ++i) {
      // A spare cache line in each row also keeps a tile's rows out of each other's cache sets.
      planes_.emplace_back(workspace, plane, Tiles::kSide, size_.cols < 4096 ? 1 : 8);
    }
  }

  void run_whole_frames(const Operands& images) const {
    team_.share(whole_, [&](Band frames) {
      FloodRows rows;
      for (std::size_t first = frames.begin; first < frames.end && !is_interrupted(); first += stacked_) {
        const std::size_t count = std::min(stacked_, frames.end - first);
        const Tiles tiles = tiles_of(frames.index, count);
        for (std::size_t i = 0; i < count; ++i) find(images, first + i, {0, size_.rows}, tiles, top_of(i));
        for (const auto pass : {settle, unite, finish}) {
          for (unsigned tile = 0; tile < tiles.tiles; ++tile) pass(tiles, tile, rows.flood());
        }
        for (std::size_t i = 0; i < count; ++i) widen(images, first + i, {0, size_.rows}, tiles, top_of(i));
      }
      end_streaming();
    });
  }

  // The stages of the split frames.

  void run_front_end(const Operands& images) const {
    team_.share_rows(split_, size_.rows, [&](std::size_t frame, Band rows) {
      find(images, whole_ + frame, rows, planes_[frame].hysteresis<Cpu>());
    });
  }

  void run_inside_tiles(const Operands& /*images*/) const { share_tiles<settle>(); }

  void run_across_tiles(const Operands& /*images*/) const {
    share_tiles<unite>();
    share_tiles<finish>();
  }

  void run_edges(const Operands& images) const {
    team_.share_rows(split_, size_.rows, [&](std::size_t frame, Band rows) {
      widen(images, whole_ + frame, rows, planes_[frame].hysteresis<Cpu>());
      end_streaming();
    });
  }

 private:
  /// The row of the planes at which a stacked frame begins.
  [[nodiscard]] std::size_t top_of(std::size_t position) const { return position * (size_.rows + 1); }

  /// The tiles that cover `frames` frames in one pair of planes.
  [[nodiscard]] Tiles tiles_of(std::size_t planes, std::size_t frames) const {
    Tiles tiles = planes_[planes].hysteresis<Cpu>();
    tiles.tiles = static_cast<unsigned>(ceil_div(top_of(frames) - 1, std::size_t{Tiles::kSide})) * tiles.across;
    tiles.tiles_in_frame = tiles.tiles;
    return tiles;
  }

  void find(const Operands& images, std::size_t frame, Band rows, const Tiles& tiles, std::size_t top = 0) const {
    find_candidates(images, frame, aperture_, limits_, rows,
                    {tiles.candidates + top * tiles.stride, size_, tiles.stride},
                    {tiles.edges + top * tiles.stride, size_, tiles.stride});
  }

  void widen(const Operands& images, std::size_t frame, Band rows, const Tiles& tiles, std::size_t top = 0) const {
    widen_bits({tiles.edges + top * tiles.stride, size_, tiles.stride},
               batch_of<std::uint8_t>(images.output()).frame(frame), rows, stream_);
  }

  /// Tiles differ in cost, so threads take them in small runs.
  template <auto kPass>
  void share_tiles() const {
#pragma omp parallel num_threads(team_.threads)
    {
      FloodRows rows;
      for (std::size_t frame = 0; frame < split_; ++frame) {
        const Tiles tiles = tiles_of(frame, 1);
#pragma omp for schedule(guided, 8) nowait
        for (unsigned tile = 0; tile < tiles.tiles; ++tile) kPass(tiles, tile, rows.flood());
      }
    }
  }

  Team team_;
  Size size_;
  std::size_t whole_;
  std::size_t split_;
  std::size_t stacked_;
  int aperture_;
  Thresholds limits_;
  bool stream_;
  std::vector<BitPlanes> planes_;  ///< for each thread's whole frames, and then for each split frame
};

Pipeline make_pipeline(Runtime& runtime, int aperture, Thresholds limits, BatchSize size, Workspace& workspace) {
  const auto canny = std::make_shared<const TunedCanny>(runtime, aperture, limits, size, workspace);
  Pipeline pipeline;
  const auto add = [&](const char* name, auto run) { pipeline.stages.push_back({name, std::bind_front(run, canny)}); };
  const std::size_t whole = runtime.team().whole_frames(size);
  if (whole > 0) add("whole frames", &TunedCanny::run_whole_frames);
  if (whole < size.frames) {
    add("front end", &TunedCanny::run_front_end);
    add("inside tiles", &TunedCanny::run_inside_tiles);
    add("across tiles", &TunedCanny::run_across_tiles);
    add("edges", &TunedCanny::run_edges);
  }
  return pipeline;
}

Pipeline plan_canny(Runtime& runtime, const Canny& canny, BatchSize size, Workspace& workspace) {
  return make_pipeline(runtime, canny.aperture, thresholds_of(canny), size, workspace);
}

Pipeline plan_canny_from_gradients(Runtime& runtime, const CannyFromGradients& canny, BatchSize size,
                                   Workspace& workspace) {
  return make_pipeline(runtime, 0, thresholds_of(canny), size, workspace);
}

}  // namespace

Implementations tuned_canny() { return vectorized(implement(plan_canny, plan_canny_from_gradients)); }

}  // namespace amasia::openmp
