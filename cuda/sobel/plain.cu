#include "amasia/sobel.hpp"
#include "cuda/runtime/backend.hpp"
#include "cuda/runtime/launch.cuh"

namespace amasia::cuda {
namespace {

__global__ void sobel(Plane<const std::uint8_t> inputs, Plane<std::uint8_t> outputs) {
  const auto [frame, y, x] = own_pixel(inputs);
  if (!inputs.contains(y, x)) return;
  const auto in = inputs.frame(frame);
  const auto out = outputs.frame(frame);
  if (y == 0 || x == 0 || y == in.rows - 1 || x == in.cols - 1) {
    out(y, x) = 0;
    return;
  }
  const int gx = in(y - 1, x + 1) + 2 * in(y, x + 1) + in(y + 1, x + 1)  //
                 - in(y - 1, x - 1) - 2 * in(y, x - 1) - in(y + 1, x - 1);
  const int gy = in(y + 1, x - 1) + 2 * in(y + 1, x) + in(y + 1, x + 1)  //
                 - in(y - 1, x - 1) - 2 * in(y - 1, x) - in(y - 1, x + 1);
  out(y, x) = min(255, static_cast<int>(sqrtf(static_cast<float>(gx * gx + gy * gy))));
}

Pipeline plan_sobel(Runtime& runtime, const Sobel& /*sobel*/, BatchSize size) {
  return {{"sobel", [&runtime, size](const Operands& images) {
             launch(runtime, sobel, pixel_grid(size), plane_of<const std::uint8_t>(images.input()),
                    plane_of<std::uint8_t>(images.output()));
           }}};
}

}  // namespace

Implementations plain_sobel() { return implement(plan_sobel); }

}  // namespace amasia::cuda
