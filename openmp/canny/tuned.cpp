// The front end (bits.cpp) leaves two bit planes. Hysteresis (core/kernels/hysteresis.hpp) then takes tiles of 64x64
// pixels, a word to a row, in three parallel passes whatever the image.

#include <array>
#include <atomic>
#include <bit>

#include "amasia/canny.hpp"
#include "core/kernels/bit_planes.hpp"
#include "openmp/canny/bits.hpp"
#include "openmp/runtime/backend.hpp"

namespace amasia::openmp {
namespace {

struct Cpu {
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
  static std::uint32_t load(std::uint32_t& node) { return std::atomic_ref(node).load(std::memory_order_relaxed); }
  static void store(std::uint32_t& node, std::uint32_t value) {
    std::atomic_ref(node).store(value, std::memory_order_relaxed);
  }
  static bool swap_if(std::uint32_t& node, std::uint32_t expected, std::uint32_t value) {
    return std::atomic_ref(node).compare_exchange_strong(expected, value, std::memory_order_relaxed);
  }
};

using Tiles = Hysteresis<Cpu>;

/// Calls `visit(tile, flood)`. Tiles differ in cost, so threads take them in small runs.
template <class Visit>
void for_each_tile(const Tiles& tiles, int threads, const Visit& visit) {
#pragma omp parallel num_threads(threads)
  {
    std::array<Cpu::Word, Tiles::kSide + 2> weak{};
    std::array<Cpu::Word, Tiles::kSide + 2> frontier{};
#pragma omp for schedule(guided, 8) nowait
    for (unsigned tile = 0; tile < tiles.tiles; ++tile) visit(tile, TileFlood<Cpu, Cpu::Word*>{&weak[1], &frontier[1]});
  }
}

Pipeline make_pipeline(Runtime& runtime, int aperture, Thresholds limits, Size size) {
  const Team team = runtime.team();
  // A spare cache line in each row also keeps a tile's rows out of each other's cache sets.
  const BitPlanes planes(runtime, size, Tiles::kSide, size.cols < 4096 ? 1 : 8);
  const auto plane = [size, stride = planes.stride](const Memory& memory) {
    return BitPlane{static_cast<std::uint64_t*>(memory.get()), size, stride};
  };

  const auto front_end = [=](const Operands& images) {
    team.share(size.rows, [&](Band rows) {
      find_candidates(images, aperture, limits, rows, plane(planes.candidates), plane(planes.edges));
    });
  };
  const auto in_tiles = [=](const Operands&) {
    const Tiles tiles = planes.hysteresis<Cpu>();
    for_each_tile(tiles, team.threads, [&](unsigned tile, auto flood) { tiles.settle(tile, flood); });
  };
  const auto across_tiles = [=](const Operands&) {
    const Tiles tiles = planes.hysteresis<Cpu>();
    for_each_tile(tiles, team.threads, [&](unsigned tile, auto /*flood*/) {
      for (int side = 0; side < Tiles::kSides; ++side) {
        tiles.for_each_contact(tile, side, [&](auto a, auto b) { tiles.unite(a, b); });
      }
    });
    for_each_tile(tiles, team.threads, [&](unsigned tile, auto flood) {
      Cpu::Word seeds[Tiles::kSides] = {};
      for (int side = 0; side < Tiles::kSides; ++side) {
        tiles.for_each_node(tile, side,
                            [&](int at) { seeds[side] |= tiles.is_edge(tile, side, at) ? Cpu::Word{3} << at : 0; });
      }
      tiles.finish(tile, seeds, flood);
    });
  };
  const auto edges = [=, stream = runtime.should_stream(size.pixels())](const Operands& images) {
    team.share(size.rows,
               [&](Band rows) { widen_bits(plane(planes.edges), view_of<std::uint8_t>(images.output), rows, stream); });
  };
  return {{"front end", front_end}, {"inside tiles", in_tiles}, {"across tiles", across_tiles}, {"edges", edges}};
}

Pipeline plan_canny(Runtime& runtime, const Canny& canny, Size size) {
  return make_pipeline(runtime, canny.aperture, thresholds_of(canny), size);
}

Pipeline plan_canny_from_gradients(Runtime& runtime, const CannyFromGradients& canny, Size size) {
  return make_pipeline(runtime, 0, thresholds_of(canny), size);
}

}  // namespace

Implementations tuned_canny() { return implement(plan_canny, plan_canny_from_gradients); }

}  // namespace amasia::openmp
