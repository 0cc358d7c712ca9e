#include <algorithm>
#include <cmath>

#include "amasia/sobel.hpp"
#include "openmp/runtime/backend.hpp"
#include "openmp/runtime/pixels.hpp"

namespace amasia::openmp {
namespace {

void sobel(BatchView<const std::uint8_t> input, BatchView<std::uint8_t> output, int threads) {
  const std::size_t rows = input.size.frame.rows;
  const std::size_t cols = input.size.frame.cols;
  for_each_frame_row(input.size, threads, [=](std::size_t frame, std::size_t y) {
    const auto in = input.frame(frame);
    const auto out = output.frame(frame);
    for (std::size_t x = 0; x < cols; ++x) {
      if (y == 0 || x == 0 || y == rows - 1 || x == cols - 1) {
        out(y, x) = 0;
        continue;
      }
      const int gx = in(y - 1, x + 1) + 2 * in(y, x + 1) + in(y + 1, x + 1)  //
                     - in(y - 1, x - 1) - 2 * in(y, x - 1) - in(y + 1, x - 1);
      const int gy = in(y + 1, x - 1) + 2 * in(y + 1, x) + in(y + 1, x + 1)  //
                     - in(y - 1, x - 1) - 2 * in(y - 1, x) - in(y - 1, x + 1);
      const float magnitude = std::sqrt(static_cast<float>(gx * gx + gy * gy));
      out(y, x) = static_cast<std::uint8_t>(std::min(255, static_cast<int>(magnitude)));
    }
  });
}

Pipeline plan_sobel(Runtime& runtime, const Sobel& /*sobel*/, BatchSize /*size*/) {
  return {{"sobel", [threads = runtime.team().threads](const Operands& images) {
             sobel(batch_of<const std::uint8_t>(images.input()), batch_of<std::uint8_t>(images.output()), threads);
           }}};
}

}  // namespace

Implementations plain_sobel() { return implement(plan_sobel); }

}  // namespace amasia::openmp
