#include <algorithm>
#include <amasia/benchmark.hpp>
#include <amasia/sobel.hpp>
#include <cmath>

namespace {

std::uint8_t magnitude(amasia::ImageView<const std::uint8_t> in, std::size_t y, std::size_t x) {
  if (y == 0 || x == 0 || y + 1 == in.size.rows || x + 1 == in.size.cols) return 0;
  const auto column = [&](std::size_t at) { return in(y - 1, at) + 2 * in(y, at) + in(y + 1, at); };
  const auto row = [&](std::size_t at) { return in(at, x - 1) + 2 * in(at, x) + in(at, x + 1); };
  const int gx = column(x + 1) - column(x - 1);
  const int gy = row(y + 1) - row(y - 1);
  return static_cast<std::uint8_t>(std::min(255.0, std::sqrt(gx * gx + gy * gy)));
}

auto prepare(const amasia::Device& device, const amasia::Sobel& /*parameters*/, amasia::BatchSize size) {
  return [=](amasia::Frames<const std::uint8_t> in, amasia::Frames<std::uint8_t> out) {
#pragma omp parallel for collapse(2) num_threads(device.info().threads)
    for (std::size_t frame = 0; frame < size.frames; ++frame) {
      for (std::size_t y = 0; y < size.frame.rows; ++y) {
        for (std::size_t x = 0; x < size.frame.cols; ++x) out.frame(frame)(y, x) = magnitude(in.frame(frame), y, x);
      }
    }
  };
}

}  // namespace

int main(int argc, char** argv) {
  return amasia::benchmark_main<amasia::Sobel>(argc, argv, amasia::openmp::backend, "mine", prepare);
}
