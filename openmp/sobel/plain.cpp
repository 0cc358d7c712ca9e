#include <algorithm>
#include <cmath>

#include "amasia/sobel.hpp"
#include "openmp/runtime/backend.hpp"

namespace amasia::openmp {
namespace {

void sobel(ImageView<const std::uint8_t> in, ImageView<std::uint8_t> out, int threads) {
  const std::size_t rows = in.size.rows;
  const std::size_t cols = in.size.cols;
#pragma omp parallel for num_threads(threads) firstprivate(in, out)
  for (std::size_t y = 0; y < rows; ++y) {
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
  }
}

Pipeline plan_sobel(Runtime& runtime, const Sobel& /*sobel*/, Size /*size*/) {
  return {{"sobel", [threads = runtime.team().threads](const Operands& images) {
             sobel(view_of<const std::uint8_t>(images.input), view_of<std::uint8_t>(images.output), threads);
           }}};
}

}  // namespace

Implementations plain_sobel() { return implement(plan_sobel); }

}  // namespace amasia::openmp
