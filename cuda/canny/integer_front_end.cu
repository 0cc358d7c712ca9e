// A thread owns 8 columns and rolls down its rows, with the filter's input and three rows of magnitudes in registers.
// The vertical sums fit 16 bits, so they take two pixels to an instruction. Bound by arithmetic.

#include "cuda/canny/front_end.hpp"
#include "cuda/runtime/windows.cuh"

namespace amasia::cuda {
namespace {

constexpr int kThreads = 128;
constexpr int kStripCols = 8;
/// The strip's columns, and one on either side.
constexpr int kCols = kStripCols + 2;

struct Gradients {
  Array<int, kCols> x, y;
};

/// The caller's own gradients.
struct GivenGradients {
  struct Input {
    Plane<const std::int16_t> gx, gy;

    __device__ Input frame(unsigned index) const { return {gx.frame(index), gy.frame(index)}; }
  };

  __device__ GivenGradients(const Input& input, int /*first_row*/, int x) : input_(input), x_(x) {}

  __device__ Gradients row(int y) const {
    Gradients g;
#pragma unroll
    for (int i = 0; i < kCols; ++i) {
      g.x[i] = input_.gx.nearest(y, x_ - 1 + i);
      g.y[i] = input_.gy.nearest(y, x_ - 1 + i);
    }
    return g;
  }

 private:
  Input input_;
  int x_;
};

/// Gradients of an image. The rows must be asked for in order.
template <int kAperture, bool kAligned>
struct FilteredGradients {
  using Input = Plane<const std::uint8_t>;

  __device__ FilteredGradients(const Input& input, int first_row, int x) : window_(input, x) {
#pragma unroll
    for (int i = -kRadius; i < kRadius; ++i) take_row(first_row + i);
  }

  __device__ Gradients row(int y) {
    window_.template prefetch<1>(y + kRadius + 4);
    take_row(y + kRadius);
    constexpr GradientTaps kTaps(kAperture);
    constexpr int kBias = 4096;  // keeps a negative slope from borrowing from the pixel beside it
    Array<int, 16> smooth;
    Array<int, 16> slope;
#pragma unroll
    for (int pair = 0; pair < 8; ++pair) {
      std::uint32_t smooth_pair = 0;
      std::uint32_t slope_pair = kBias * 0x10001;
#pragma unroll
      for (int i = 0; i < kAperture; ++i) {
        smooth_pair += kTaps.smoothing[i] * rows_[i][pair];
        slope_pair += kTaps.derivative[i] * rows_[i][pair];
      }
#pragma unroll
      for (int half = 0; half < 2; ++half) {
        smooth[2 * pair + half] = static_cast<int>(smooth_pair >> 16 * half & 0xFFFF);
        slope[2 * pair + half] = static_cast<int>(slope_pair >> 16 * half & 0xFFFF);
      }
    }
    Gradients g;
#pragma unroll
    for (int col = 0; col < kCols; ++col) {
      int across = 0;
      int down = -kBias << (kAperture - 1);
#pragma unroll
      for (int i = 0; i < kAperture; ++i) {
        across += kTaps.derivative[i] * smooth[col + 3 - kRadius + i];
        down += kTaps.smoothing[i] * slope[col + 3 - kRadius + i];
      }
      g.x[col] = scaled_gradient(across, kAperture);
      g.y[col] = scaled_gradient(down, kAperture);
    }
    return g;
  }

 private:
  static constexpr int kRadius = kAperture / 2;

  __device__ void take_row(int y) {
    const auto words = window_.template load<1>(y)[0];
#pragma unroll
    for (int i = 1; i < kAperture; ++i) rows_[i - 1] = rows_[i];
#pragma unroll
    for (int pair = 0; pair < 8; ++pair)
      rows_[kAperture - 1][pair] = __byte_perm(words[pair / 2], 0, select_widened(pair % 2 * 2, pair % 2 * 2 + 1));
  }

  Window<std::uint8_t, 1, 2, 1, kAligned> window_;
  Array<Array<std::uint32_t, 8>, kAperture> rows_{};
};

template <class Source, bool kL2>
__global__ void __launch_bounds__(kThreads)
    front_end(typename Source::Input input, int rows, int cols, Strips strips, Thresholds limits,
              std::uint8_t* candidates, std::uint8_t* strong, unsigned stride, unsigned frame_stride) {
  let_next_kernel_start();
  const Pixel corner = corner_of(strips, thread_index());
  if (corner.y >= rows || corner.x >= cols) return;
  limits.l2 = kL2;
  Source source(input.frame(corner.frame), corner.y - 1, corner.x);
  candidates += std::size_t{corner.frame} * frame_stride;
  strong += std::size_t{corner.frame} * frame_stride;
  Array<Array<std::uint32_t, kCols>, 3> m{};
  Gradients here{};
  for (int y = corner.y - 2; y < min(corner.y + strips.rows, rows); ++y) {
    const Gradients below = source.row(y + 1);
    const int inside = y + 1 >= 0 && y + 1 < rows ? cols : 0;
    m[0] = m[1];
    m[1] = m[2];
#pragma unroll
    for (int i = 0; i < kCols; ++i)
      m[2][i] = corner.x + i > 0 && corner.x + i <= inside ? limits.magnitude(below.x[i], below.y[i]) : 0;

    unsigned is_candidate = 0;
    unsigned is_strong = 0;
#pragma unroll
    for (int i = 1; i <= kStripCols; ++i) {
      const bool is_ridge = is_local_maximum(here.x[i], here.y[i], [&](int dy, int dx) { return m[1 + dy][i + dx]; });
      if (is_ridge && m[1][i] > limits.low) is_candidate |= 1U << (i - 1);
      if (m[1][i] > limits.high) is_strong |= 1U << (i - 1);
    }
    here = below;
    if (y < corner.y) continue;
    candidates[y * stride + corner.x / kStripCols] = is_candidate;
    strong[y * stride + corner.x / kStripCols] = is_candidate & is_strong;
  }
}

template <class Source>
void launch_front_end(const Runtime& runtime, const typename Source::Input& input, Thresholds limits, BatchSize size,
                      const BitPlanes& planes) {
  const auto kernel = limits.l2 ? front_end<Source, true> : front_end<Source, false>;
  const std::size_t enough_threads = 1024 * static_cast<std::size_t>(runtime.info().compute_units);
  const Strips strips =
      cut_into_strips(size, kStripCols, std::clamp(rows_for_one_wave(size, kStripCols, enough_threads), 4, 32));
  launch(runtime, kernel, blocks_for(strips.count, kThreads), input, static_cast<int>(size.frame.rows),
         static_cast<int>(size.frame.cols), strips, limits, reinterpret_cast<std::uint8_t*>(planes.candidates.get()),
         reinterpret_cast<std::uint8_t*>(planes.edges.get()), 4 * planes.stride, 4 * planes.frame_words);
}

template <int kAperture>
void filter_image(const Runtime& runtime, const Operands& images, Thresholds limits, const BitPlanes& planes) {
  const auto in = plane_of<const std::uint8_t>(images.input());
  (in.aligned ? launch_front_end<FilteredGradients<kAperture, true>>
              : launch_front_end<FilteredGradients<kAperture, false>>)(runtime, in, limits, images.input().batch_size(),
                                                                       planes);
}

}  // namespace

Stage integer_front_end(Runtime& runtime, int aperture, Thresholds limits, BatchSize size, const BitPlanes& planes) {
  return {"front end", [=, &runtime](const Operands& images) {
            switch (aperture) {
              case 3:
                filter_image<3>(runtime, images, limits, planes);
                break;
              case 5:
                filter_image<5>(runtime, images, limits, planes);
                break;
              case 7:
                filter_image<7>(runtime, images, limits, planes);
                break;
              default:
                launch_front_end<GivenGradients>(
                    runtime,
                    {plane_of<const std::int16_t>(images.input()), plane_of<const std::int16_t>(images.input(1))},
                    limits, size, planes);
                break;
            }
          }};
}

}  // namespace amasia::cuda
