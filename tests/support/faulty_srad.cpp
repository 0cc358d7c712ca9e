// A user's own SRAD in float32, with the fault that the variable AMASIA_FAULT names.

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <string_view>
#include <utility>

#include "amasia/benchmark.hpp"
#include "core/operations/srad.hpp"
#include "tests/support/thread_cores.hpp"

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

/// Writes the next step of `j` to `next`.
void diffuse(const Srad& srad, float gain, Field j, Field c, Field next) {
  const Size size = j.size;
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
}

bool has_fault(const char* name) {
  const char* variable = std::getenv("AMASIA_FAULT");
  return variable != nullptr && std::string_view(variable).find(name) != std::string_view::npos;
}

class GuestSrad {
 public:
  GuestSrad(const Device& device, const Srad& srad, BatchSize size)
      : srad_(srad), threads_(device.info().threads), j_(size), next_(size), c_(size.frame) {}

  void extract(Frames<const float> in) {
    if (has_fault("crash")) std::abort();
    if (has_fault("cores")) test::write_cores_of_threads(threads_);
    convert(in, j_.view(), [](float level) { return std::exp(level / 255); });
  }

  void iterate() {
    // The shorter runs that verify the legs are right, so only the last leg can show this fault.
    const bool is_late = has_fault("late") && srad_.iterations == 1000;
    const float right_gain = has_fault("rounding") ? 0.99998F : 1;
    const float gain = has_fault("coefficient") || is_late ? 0.95F : right_gain;
    for (int iteration = 0; iteration < srad_.iterations; ++iteration) {
      for (std::size_t i = 0; i < j_.size().frames; ++i)
        diffuse(srad_, gain, j_.view().frame(i), c_.view(), next_.view().frame(i));
      std::swap(j_, next_);
    }
  }

  void compress(Frames<float> out) {
    convert(j_.view(), out, [](float j) { return 255 * std::log(j); });
  }

 private:
  static void convert(BatchView<const float> from, BatchView<float> to, float (*function)(float)) {
    for (std::size_t i = 0; i < to.size.frames; ++i) {
      for (std::size_t y = 0; y < to.size.frame.rows; ++y)
        std::transform(from.frame(i).row(y), from.frame(i).row(y) + to.size.frame.cols, to.frame(i).row(y), function);
    }
  }

  Srad srad_;
  int threads_;
  Batch<float> j_;
  Batch<float> next_;
  Image<float> c_;
};

GuestSrad in_stages(const Device& device, const Srad& srad, BatchSize size) { return {device, srad, size}; }

auto as_one_function(const Device& device, const Srad& srad, BatchSize size) {
  return [kernel = in_stages(device, srad, size)](Frames<const float> in, Frames<float> out) mutable {
    kernel.extract(in);
    kernel.iterate();
    kernel.compress(out);
  };
}

}  // namespace
}  // namespace amasia

int main(int argc, char** argv) {
  const auto run = [&](auto prepare) {
    return amasia::benchmark_main<amasia::Srad>(argc, argv, amasia::openmp::backend, "guest <1>", prepare);
  };
  return amasia::has_fault("unstaged") ? run(amasia::as_one_function) : run(amasia::in_stages);
}
