#include <atomic>
#include <optional>

#include "amasia/canny.hpp"
#include "core/arithmetic.hpp"
#include "core/kernels/canny_math.hpp"
#include "openmp/runtime/backend.hpp"
#include "openmp/runtime/pixels.hpp"

namespace amasia::openmp {
namespace {

using Gradients = BatchView<std::int16_t>;
using Maps = BatchView<int>;

void find_gradients(BatchView<const std::uint8_t> input, int aperture, Gradients gx, Gradients gy, int threads) {
  const GradientTaps taps(aperture);
  for_each_pixel(input.size, threads, [=](std::size_t frame, std::size_t y, std::size_t x) {
    const auto in = input.frame(frame);
    int across = 0;
    int down = 0;
    for (int i = 0; i < aperture; ++i) {
      for (int j = 0; j < aperture; ++j) {
        const int level = in(nearest(y, i - aperture / 2, in.size.rows), nearest(x, j - aperture / 2, in.size.cols));
        across += taps.smoothing[i] * taps.derivative[j] * level;
        down += taps.derivative[i] * taps.smoothing[j] * level;
      }
    }
    gx.frame(frame)(y, x) = static_cast<std::int16_t>(scaled_gradient(across, aperture));
    gy.frame(frame)(y, x) = static_cast<std::int16_t>(scaled_gradient(down, aperture));
  });
}

void suppress(Gradients gx, Gradients gy, BatchView<std::uint32_t> magnitudes, Thresholds limits, Maps maps,
              int threads) {
  for_each_pixel(maps.size, threads, [=](std::size_t frame, std::size_t y, std::size_t x) {
    const auto m = magnitudes.frame(frame);
    const auto around = [&](int dy, int dx) {
      const std::size_t row = y + static_cast<std::size_t>(dy);
      const std::size_t col = x + static_cast<std::size_t>(dx);
      return row < m.size.rows && col < m.size.cols ? m(row, col) : 0;
    };
    int kind = kNoEdge;
    if (m(y, x) > limits.low && is_local_maximum(gx.frame(frame)(y, x), gy.frame(frame)(y, x), around))
      kind = m(y, x) > limits.high ? kSureEdge : kWeakEdge;
    maps.frame(frame)(y, x) = kind;
  });
}

struct Pixel {
  std::size_t frame, y, x;
};

template <class Visit>
void for_each_neighbour(Pixel pixel, Size size, const Visit& visit) {
  for (const std::size_t y : {pixel.y - 1, pixel.y, pixel.y + 1}) {
    for (const std::size_t x : {pixel.x - 1, pixel.x, pixel.x + 1}) {
      if (y < size.rows && x < size.cols) visit(Pixel{pixel.frame, y, x});
    }
  }
}

/// Pixels enter it once at most, when they become edges, so a place for each is enough.
struct Queue {
  struct Entry {
    std::uint32_t frame, index;
  };
  Piece<Entry> entries;
  std::size_t cols;
  std::atomic<std::size_t> length = 0;

  void push(Pixel pixel) {
    entries.get()[length++] = {static_cast<std::uint32_t>(pixel.frame),
                               static_cast<std::uint32_t>(pixel.y * cols + pixel.x)};
  }
  Pixel operator[](std::size_t i) const {
    const Entry entry = entries.get()[i];
    return {entry.frame, entry.index / cols, entry.index % cols};
  }
};

/// Spreads edges inside a tile until nothing changes.
void spread_in_tile(ImageView<int> tile) {
  for (bool changed = true; changed;) {
    changed = false;
    for (std::size_t y = 0; y < tile.size.rows; ++y) {
      for (std::size_t x = 0; x < tile.size.cols; ++x) {
        if (tile(y, x) != kWeakEdge) continue;
        for_each_neighbour({0, y, x}, tile.size, [&](Pixel near) {
          if (tile(near.y, near.x) == kSureEdge) tile(y, x) = kSureEdge;
        });
        changed = changed || tile(y, x) == kSureEdge;
      }
    }
  }
}

/// Also queues the edges on each tile's border.
void spread_in_tiles(Maps maps, Queue& queue, int threads) {
  constexpr Size kTile{8, 32};
  const Size tiles{ceil_div(maps.size.frame.rows, kTile.rows), ceil_div(maps.size.frame.cols, kTile.cols)};
  queue.length = 0;
  for_each_pixel({maps.size.frames, tiles}, threads, [=, &queue](std::size_t frame, std::size_t row, std::size_t col) {
    const auto map = maps.frame(frame);
    const Pixel corner{frame, row * kTile.rows, col * kTile.cols};
    const Size size{std::min(kTile.rows, map.size.rows - corner.y), std::min(kTile.cols, map.size.cols - corner.x)};
    const ImageView<int> tile{&map(corner.y, corner.x), size, map.stride};
    spread_in_tile(tile);
    for (std::size_t y = 0; y < size.rows; ++y) {
      const std::size_t step = y == 0 || y == kTile.rows - 1 ? 1 : kTile.cols - 1;
      for (std::size_t x = 0; x < size.cols; x += step) {
        if (tile(y, x) == kSureEdge) queue.push({frame, corner.y + y, corner.x + x});
      }
    }
  });
}

/// Follows one chain from a queued pixel, and queues the branches for the next round.
void follow_chain(Maps maps, Pixel start, Queue& queue) {
  const auto map = maps.frame(start.frame);
  for (std::optional<Pixel> next = start; next;) {
    const Pixel pixel = *next;
    next.reset();
    for_each_neighbour(pixel, map.size, [&](Pixel near) {
      const std::atomic_ref kind(map(near.y, near.x));
      int weak = kWeakEdge;
      if (kind.load(std::memory_order_relaxed) != kWeakEdge || !kind.compare_exchange_strong(weak, kSureEdge)) return;
      if (next) queue.push(*next);
      next = near;
    });
  }
}

void spread_from_queue(Maps maps, Queue& queue, int threads) {
  for (std::size_t begin = 0; begin < queue.length;) {
    const std::size_t end = queue.length;
#pragma omp parallel for num_threads(threads)
    for (std::size_t i = begin; i < end; ++i) follow_chain(maps, queue[i], queue);
    begin = end;
  }
}

/// The stages after the gradients, which `gradients(images)` locates.
template <class Locate>
Pipeline from_gradients(Runtime& runtime, Thresholds limits, BatchSize size, Workspace& workspace,
                        const Locate& gradients) {
  const int threads = runtime.team().threads;
  const ImagePiece magnitudes = workspace.scratch_image<std::uint32_t>(size);
  const ImagePiece map = workspace.scratch_image<int>(size);
  const auto queue = std::make_shared<Queue>(workspace.scratch<Queue::Entry>(size.pixels()), size.frame.cols);

  const auto magnitude = [=](const Operands& images) {
    const Gradients gx = batch_of<std::int16_t>(gradients(images).first);
    const Gradients gy = batch_of<std::int16_t>(gradients(images).second);
    const auto m = batch_of<std::uint32_t>(magnitudes.surface());
    for_each_pixel(size, threads, [=](std::size_t frame, std::size_t y, std::size_t x) {
      m.frame(frame)(y, x) = limits.magnitude(gx.frame(frame)(y, x), gy.frame(frame)(y, x));
    });
  };
  const auto suppression = [=](const Operands& images) {
    const auto [gx, gy] = gradients(images);
    suppress(batch_of<std::int16_t>(gx), batch_of<std::int16_t>(gy), batch_of<std::uint32_t>(magnitudes.surface()),
             limits, batch_of<int>(map.surface()), threads);
  };
  const auto in_tiles = [=](const Operands&) { spread_in_tiles(batch_of<int>(map.surface()), *queue, threads); };
  const auto across_tiles = [=](const Operands&) { spread_from_queue(batch_of<int>(map.surface()), *queue, threads); };
  const auto edges = [=](const Operands& images) {
    const Maps kinds = batch_of<int>(map.surface());
    const auto out = batch_of<std::uint8_t>(images.output());
    for_each_pixel(size, threads, [=](std::size_t frame, std::size_t y, std::size_t x) {
      out.frame(frame)(y, x) = kinds.frame(frame)(y, x) == kSureEdge ? 255 : 0;
    });
  };
  return {{"magnitude", magnitude},
          {"suppression", suppression},
          {"inside tiles", in_tiles},
          {"across tiles", across_tiles},
          {"edges", edges}};
}

Pipeline plan_canny_from_gradients(Runtime& runtime, const CannyFromGradients& canny, BatchSize size,
                                   Workspace& workspace) {
  return from_gradients(runtime, thresholds_of(canny), size, workspace,
                        [](const Operands& images) { return std::pair(images.input(), images.input(1)); });
}

Pipeline plan_canny(Runtime& runtime, const Canny& canny, BatchSize size, Workspace& workspace) {
  const ImagePiece gx = workspace.scratch_image<std::int16_t>(size);
  const ImagePiece gy = workspace.scratch_image<std::int16_t>(size);
  const auto gradients = [=, threads = runtime.team().threads](const Operands& images) {
    find_gradients(batch_of<const std::uint8_t>(images.input()), canny.aperture, batch_of<std::int16_t>(gx.surface()),
                   batch_of<std::int16_t>(gy.surface()), threads);
  };
  Pipeline pipeline = from_gradients(runtime, thresholds_of(canny), size, workspace,
                                     [=](const Operands&) { return std::pair(gx.surface(), gy.surface()); });
  pipeline.stages.insert(pipeline.stages.begin(), {"gradients", gradients});
  return pipeline;
}

}  // namespace

Implementations plain_canny() { return implement(plan_canny, plan_canny_from_gradients); }

}  // namespace amasia::openmp
