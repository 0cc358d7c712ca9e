#include <atomic>
#include <optional>

#include "amasia/canny.hpp"
#include "core/arithmetic.hpp"
#include "core/kernels/canny_math.hpp"
#include "openmp/runtime/backend.hpp"
#include "openmp/runtime/pixels.hpp"

namespace amasia::openmp {
namespace {

using Gradient = ImageView<std::int16_t>;
using Map = ImageView<int>;

void find_gradients(ImageView<const std::uint8_t> in, int aperture, Gradient gx, Gradient gy, int threads) {
  const GradientTaps taps(aperture);
  for_each_pixel(in.size, threads, [=](std::size_t y, std::size_t x) {
    int across = 0;
    int down = 0;
    for (int i = 0; i < aperture; ++i) {
      for (int j = 0; j < aperture; ++j) {
        const int level = in(nearest(y, i - aperture / 2, in.size.rows), nearest(x, j - aperture / 2, in.size.cols));
        across += taps.smoothing[i] * taps.derivative[j] * level;
        down += taps.derivative[i] * taps.smoothing[j] * level;
      }
    }
    gx(y, x) = static_cast<std::int16_t>(scaled_gradient(across, aperture));
    gy(y, x) = static_cast<std::int16_t>(scaled_gradient(down, aperture));
  });
}

void suppress(Gradient gx, Gradient gy, ImageView<std::uint32_t> m, Thresholds limits, Map map, int threads) {
  for_each_pixel(m.size, threads, [=](std::size_t y, std::size_t x) {
    const auto around = [&](int dy, int dx) {
      const std::size_t row = y + static_cast<std::size_t>(dy);
      const std::size_t col = x + static_cast<std::size_t>(dx);
      return row < m.size.rows && col < m.size.cols ? m(row, col) : 0;
    };
    int kind = kNoEdge;
    if (m(y, x) > limits.low && is_local_maximum(gx(y, x), gy(y, x), around))
      kind = m(y, x) > limits.high ? kSureEdge : kWeakEdge;
    map(y, x) = kind;
  });
}

struct Pixel {
  std::size_t y, x;
};

template <class Visit>
void for_each_neighbour(Pixel pixel, Size size, const Visit& visit) {
  for (const std::size_t y : {pixel.y - 1, pixel.y, pixel.y + 1}) {
    for (const std::size_t x : {pixel.x - 1, pixel.x, pixel.x + 1}) {
      if (y < size.rows && x < size.cols) visit(Pixel{y, x});
    }
  }
}

/// Pixels enter it once at most, when they become edges, so a place for each is enough.
struct Queue {
  std::shared_ptr<std::uint32_t> pixels;
  std::size_t cols;
  std::atomic<std::size_t> length = 0;

  void push(Pixel pixel) { pixels.get()[length++] = static_cast<std::uint32_t>(pixel.y * cols + pixel.x); }
  Pixel operator[](std::size_t i) const { return {pixels.get()[i] / cols, pixels.get()[i] % cols}; }
};

/// Spreads edges inside a tile until nothing changes.
void spread_in_tile(Map tile) {
  for (bool changed = true; changed;) {
    changed = false;
    for (std::size_t y = 0; y < tile.size.rows; ++y) {
      for (std::size_t x = 0; x < tile.size.cols; ++x) {
        if (tile(y, x) != kWeakEdge) continue;
        for_each_neighbour({y, x}, tile.size, [&](Pixel near) {
          if (tile(near.y, near.x) == kSureEdge) tile(y, x) = kSureEdge;
        });
        changed = changed || tile(y, x) == kSureEdge;
      }
    }
  }
}

/// Also queues the edges on each tile's border.
void spread_in_tiles(Map map, Queue& queue, int threads) {
  constexpr Size kTile{8, 32};
  const Size tiles{ceil_div(map.size.rows, kTile.rows), ceil_div(map.size.cols, kTile.cols)};
  queue.length = 0;
  for_each_pixel(tiles, threads, [=, &queue](std::size_t row, std::size_t col) {
    const Pixel corner{row * kTile.rows, col * kTile.cols};
    const Size size{std::min(kTile.rows, map.size.rows - corner.y), std::min(kTile.cols, map.size.cols - corner.x)};
    const Map tile{&map(corner.y, corner.x), size, map.stride};
    spread_in_tile(tile);
    for (std::size_t y = 0; y < size.rows; ++y) {
      const std::size_t step = y == 0 || y == kTile.rows - 1 ? 1 : kTile.cols - 1;
      for (std::size_t x = 0; x < size.cols; x += step) {
        if (tile(y, x) == kSureEdge) queue.push({corner.y + y, corner.x + x});
      }
    }
  });
}

/// Follows one chain from a queued pixel, and queues the branches for the next round.
void follow_chain(Map map, Pixel start, Queue& queue) {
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

void spread_from_queue(Map map, Queue& queue, int threads) {
  for (std::size_t begin = 0; begin < queue.length;) {
    const std::size_t end = queue.length;
#pragma omp parallel for num_threads(threads)
    for (std::size_t i = begin; i < end; ++i) follow_chain(map, queue[i], queue);
    begin = end;
  }
}

/// The stages after the gradients, which `gradients(images)` locates.
template <class Gradients>
Pipeline from_gradients(Runtime& runtime, Thresholds limits, Size size, const Gradients& gradients) {
  const int threads = runtime.team().threads;
  const OwnedSurface magnitudes = runtime.allocate_image(size, sizeof(std::uint32_t));
  const OwnedSurface map = runtime.allocate_image(size, sizeof(int));
  const auto queue = std::make_shared<Queue>(runtime.allocate_array<std::uint32_t>(size.pixels()), size.cols);

  const auto magnitude = [=](const Operands& images) {
    const Gradient gx = view_of<std::int16_t>(gradients(images).first);
    const Gradient gy = view_of<std::int16_t>(gradients(images).second);
    const auto m = view_of<std::uint32_t>(magnitudes.surface);
    for_each_pixel(size, threads,
                   [=](std::size_t y, std::size_t x) { m(y, x) = limits.magnitude(gx(y, x), gy(y, x)); });
  };
  const auto suppression = [=](const Operands& images) {
    const auto [gx, gy] = gradients(images);
    suppress(view_of<std::int16_t>(gx), view_of<std::int16_t>(gy), view_of<std::uint32_t>(magnitudes.surface), limits,
             view_of<int>(map.surface), threads);
  };
  const auto in_tiles = [=](const Operands&) { spread_in_tiles(view_of<int>(map.surface), *queue, threads); };
  const auto across_tiles = [=](const Operands&) { spread_from_queue(view_of<int>(map.surface), *queue, threads); };
  const auto edges = [=](const Operands& images) {
    const Map kinds = view_of<int>(map.surface);
    const auto out = view_of<std::uint8_t>(images.output);
    for_each_pixel(size, threads,
                   [=](std::size_t y, std::size_t x) { out(y, x) = kinds(y, x) == kSureEdge ? 255 : 0; });
  };
  return {{"magnitude", magnitude},
          {"suppression", suppression},
          {"inside tiles", in_tiles},
          {"across tiles", across_tiles},
          {"edges", edges}};
}

Pipeline plan_canny_from_gradients(Runtime& runtime, const CannyFromGradients& canny, Size size) {
  return from_gradients(runtime, thresholds_of(canny), size,
                        [](const Operands& images) { return std::pair(images.input, images.second_input); });
}

Pipeline plan_canny(Runtime& runtime, const Canny& canny, Size size) {
  const OwnedSurface gx = runtime.allocate_image(size, sizeof(std::int16_t));
  const OwnedSurface gy = runtime.allocate_image(size, sizeof(std::int16_t));
  const auto gradients = [=, threads = runtime.team().threads](const Operands& images) {
    find_gradients(view_of<const std::uint8_t>(images.input), canny.aperture, view_of<std::int16_t>(gx.surface),
                   view_of<std::int16_t>(gy.surface), threads);
  };
  Pipeline stages = from_gradients(runtime, thresholds_of(canny), size,
                                   [=](const Operands&) { return std::pair(gx.surface, gy.surface); });
  stages.insert(stages.begin(), {"gradients", gradients});
  return stages;
}

}  // namespace

Implementations plain_canny() { return implement(plan_canny, plan_canny_from_gradients); }

}  // namespace amasia::openmp
