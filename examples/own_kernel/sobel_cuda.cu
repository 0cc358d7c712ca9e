#include <amasia/benchmark.hpp>
#include <amasia/cuda.hpp>
#include <amasia/sobel.hpp>

namespace {

__global__ void sobel(amasia::BatchView<const std::uint8_t> frames, amasia::BatchView<std::uint8_t> out) {
  const std::size_t pixel = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (pixel >= out.size.pixels()) return;
  const auto [rows, cols] = out.size.frame;
  const std::size_t x = pixel % cols;
  const std::size_t y = pixel / cols % rows;
  const std::size_t frame = pixel / cols / rows;
  const auto in = frames.frame(frame);
  int squares = 0;
  if (y > 0 && x > 0 && y + 1 < rows && x + 1 < cols) {
    const auto column = [&](std::size_t at) { return in(y - 1, at) + 2 * in(y, at) + in(y + 1, at); };
    const auto row = [&](std::size_t at) { return in(at, x - 1) + 2 * in(at, x) + in(at, x + 1); };
    const int gx = column(x + 1) - column(x - 1);
    const int gy = row(y + 1) - row(y - 1);
    squares = gx * gx + gy * gy;
  }
  out.frame(frame)(y, x) = static_cast<std::uint8_t>(fminf(255, sqrtf(static_cast<float>(squares))));
}

auto prepare(const amasia::Device& device, const amasia::Sobel& /*parameters*/, amasia::BatchSize size) {
  return [=](amasia::Frames<const std::uint8_t> in, amasia::Frames<std::uint8_t> out) {
    sobel<<<(size.pixels() + 255) / 256, 256, 0, amasia::cuda::stream(device)>>>(in, out);
    if (const cudaError_t error = cudaGetLastError(); error != cudaSuccess) {
      throw amasia::DeviceError(cudaGetErrorString(error));
    }
  };
}

}  // namespace

int main(int argc, char** argv) {
  return amasia::benchmark_main<amasia::Sobel>(argc, argv, amasia::cuda::backend, "mine", prepare);
}
