// A user's own SRAD in float32, with the fault that the variable AMASIA_FAULT names.

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <string>
#include <vector>

#include "amasia/benchmark.hpp"
#include "core/operations/srad.hpp"

namespace amasia {
namespace {

using Field = ImageView<float>;

float speckle_of(Field j, const Region& region) {
  double sum = 0;
  double squares = 0;
  for (std::size_t y = region.first_row; y <= region.last_row; ++y) {
    for (std::size_t x = region.first_col; x <= region.last_col; ++x) {
      sum += j(y, x);
      squares += static_cast<double>(j(y, x)) * j(y, x);
    }
  }
  return static_cast<float>(squares * static_cast<double>(size_of(region).pixels()) / (sum * sum) - 1);
}

/// Calls `body` with each pixel and its differences to the north, south, west and east.
template <class Body>
void for_each_cross(Field j, const Body& body) {
  const auto [rows, cols] = j.size;
  for (std::size_t y = 0; y < rows; ++y) {
    for (std::size_t x = 0; x < cols; ++x) {
      body(y, x, j(y > 0 ? y - 1 : y, x) - j(y, x), j(std::min(y + 1, rows - 1), x) - j(y, x),
           j(y, x > 0 ? x - 1 : x) - j(y, x), j(y, std::min(x + 1, cols - 1)) - j(y, x));
    }
  }
}

void diffuse(const Srad& srad, float gain, ImageView<const float> in, Field out) {
  const Size size = in.size;
  std::vector<float> memory(3 * size.pixels());
  Field j{memory.data(), size, size.cols};
  Field next{j.row(size.rows), size, size.cols};
  const Field c{next.row(size.rows), size, size.cols};
  for_each_cross(c, [&](std::size_t y, std::size_t x, auto...) { j(y, x) = std::exp(in(y, x) / 255); });
  for (int iteration = 0; iteration < srad.iterations; ++iteration) {
    const float q0 = speckle_of(j, region_of(srad, size));
    for_each_cross(j, [&](std::size_t y, std::size_t x, float n, float s, float w, float e) {
      const float sum = n + s + w + e;
      const float mean = j(y, x) + sum / 4;
      const float q = ((n * n + s * s + w * w + e * e) / 2 - sum * sum / 16) / (mean * mean);
      c(y, x) = gain * std::min(1.0F, q0 * (1 + q0) / (q + q0 * q0));
    });
    for_each_cross(j, [&](std::size_t y, std::size_t x, float n, float s, float w, float e) {
      const float flow =
          c(y, x) * (n + w) + c(std::min(y + 1, size.rows - 1), x) * s + c(y, std::min(x + 1, size.cols - 1)) * e;
      next(y, x) = j(y, x) + static_cast<float>(srad.lambda) / 4 * flow;
    });
    std::swap(j, next);
  }
  for_each_cross(c, [&](std::size_t y, std::size_t x, auto...) { out(y, x) = 255 * std::log(j(y, x)); });
}

auto prepare(const Device& /*device*/, const Srad& srad, BatchSize /*size*/) {
  const char* variable = std::getenv("AMASIA_FAULT");
  const std::string fault = variable != nullptr ? variable : "";
  // The shorter runs that verify the legs are right, so only the last leg can show this fault.
  const bool is_late = fault == "late" && srad.iterations == 1000;
  const float right_gain = fault == "rounding" ? 0.99998F : 1;
  const float gain = fault == "coefficient" || is_late ? 0.95F : right_gain;
  return [=](Frames<const float> in, Frames<float> out) {
    if (fault == "crash") std::abort();
    for (std::size_t i = 0; i < in.size.frames; ++i) diffuse(srad, gain, in.frame(i), out.frame(i));
  };
}

}  // namespace
}  // namespace amasia

int main(int argc, char** argv) {
  return amasia::benchmark_main<amasia::Srad>(argc, argv, amasia::openmp::backend, "guest <1>", amasia::prepare);
}
