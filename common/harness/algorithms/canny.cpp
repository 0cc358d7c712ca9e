#include "harness/algorithms/canny.hpp"

#include <algorithm>
#include <cmath>

#include "core/host/parallel_rows.hpp"
#include "harness/algorithms/replicated.hpp"

namespace amasia {
namespace {

using Taps = std::vector<int>;

Image<std::int16_t> gradient(ImageView<const std::uint8_t> input, const Taps& down, const Taps& across) {
  const int radius = static_cast<int>(down.size() / 2);
  return tabulate<std::int16_t>(input.size, [&](std::size_t y, std::size_t x) {
    int sum = 0;
    for (int dy = -radius; const int vertical : down) {
      for (int dx = -radius; const int horizontal : across)
        sum += vertical * horizontal * replicated(input, y, x, dy, dx++);
      ++dy;
    }
    return radius == 3 ? std::nearbyint(sum / 16.0) : sum;
  });
}

/// Gradient magnitudes, which are 0 outside the image.
struct Magnitudes {
  ImageView<const std::int16_t> gx, gy;
  bool l2;

  double operator()(std::size_t y, std::size_t x, int dy = 0, int dx = 0) const {
    y += static_cast<std::size_t>(dy);
    x += static_cast<std::size_t>(dx);
    if (y >= gx.size.rows || x >= gx.size.cols) return 0;
    const double across = gx(y, x);
    const double down = gy(y, x);
    return l2 ? across * across + down * down : std::abs(across) + std::abs(down);
  }
};

bool is_ridge(const Magnitudes& m, std::size_t y, std::size_t x) {
  const double across = std::abs(m.gx(y, x));
  const double down = 32768.0 * std::abs(m.gy(y, x));
  if (down < 13573 * across) return m(y, x) > m(y, x, 0, -1) && m(y, x) >= m(y, x, 0, 1);
  if (down > 79109 * across) return m(y, x) > m(y, x, -1, 0) && m(y, x) >= m(y, x, 1, 0);
  const int lean = (m.gx(y, x) < 0) == (m.gy(y, x) < 0) ? 1 : -1;
  return m(y, x) > m(y, x, -1, -lean) && m(y, x) > m(y, x, 1, lean);
}

constexpr std::uint8_t kNothing = 0;
constexpr std::uint8_t kWeak = 1;
constexpr std::uint8_t kStrong = 2;
constexpr std::uint8_t kEdge = 255;

/// Turns a strong pixel, and every candidate connected to it, into an edge.
void trace(Image<std::uint8_t>& map, std::size_t first_y, std::size_t first_x) {
  std::vector<std::pair<std::size_t, std::size_t>> open = {{first_y, first_x}};
  while (!open.empty()) {
    const auto [y, x] = open.back();
    open.pop_back();
    for (const std::size_t row : {y - 1, y, y + 1}) {
      for (const std::size_t col : {x - 1, x, x + 1}) {
        if (row >= map.size().rows || col >= map.size().cols || map(row, col) == kNothing || map(row, col) == kEdge)
          continue;
        map(row, col) = kEdge;
        open.emplace_back(row, col);
      }
    }
  }
}

Problem pose_canny(const Canny& canny, Size size) {
  Problem problem = pose<std::uint8_t>(canny, size, canny_reference);
  problem.least_bytes = 2.0 * static_cast<double>(size.pixels());
  problem.passes = 3;
  problem.reference_scratch_bytes = 2 * sizeof(std::int16_t) * size.pixels();
  return problem;
}

}  // namespace

Image<std::uint8_t> canny_from_gradients_reference(const CannyFromGradients& canny, ImageView<const std::int16_t> gx,
                                                   ImageView<const std::int16_t> gy) {
  const auto level = [&](double threshold) { return canny.l2 ? std::pow(std::min(threshold, 32767.0), 2) : threshold; };
  const double low = level(std::min(canny.low, canny.high));
  const double high = level(std::max(canny.low, canny.high));
  const Magnitudes m{gx, gy, canny.l2};
  auto map = tabulate<std::uint8_t>(gx.size, [&](std::size_t y, std::size_t x) {
    if (m(y, x) <= low || !is_ridge(m, y, x)) return kNothing;
    return m(y, x) > high ? kStrong : kWeak;
  });
  for (std::size_t y = 0; y < gx.size.rows; ++y) {
    for (std::size_t x = 0; x < gx.size.cols; ++x) {
      if (map(y, x) == kStrong) trace(map, y, x);
    }
  }
  assign(map, [&](std::size_t y, std::size_t x) { return map(y, x) == kEdge ? kEdge : kNothing; });
  return map;
}

Image<std::uint8_t> canny_reference(const Canny& canny, ImageView<const std::uint8_t> input) {
  const std::map<int, Taps> derivatives = {{3, {-1, 0, 1}}, {5, {-1, -2, 0, 2, 1}}, {7, {-1, -4, -5, 0, 5, 4, 1}}};
  const std::map<int, Taps> smoothings = {{3, {1, 2, 1}}, {5, {1, 4, 6, 4, 1}}, {7, {1, 6, 15, 20, 15, 6, 1}}};
  const Taps& derivative = derivatives.at(canny.aperture);
  const Taps& smoothing = smoothings.at(canny.aperture);
  const double scale = canny.aperture == 7 ? 16 : 1;
  return canny_from_gradients_reference({canny.low / scale, canny.high / scale, canny.l2},
                                        gradient(input, smoothing, derivative), gradient(input, derivative, smoothing));
}

Algorithm describe_canny() { return {.posers = {poser<std::uint8_t>(pose_canny)}}; }

}  // namespace amasia
