#include <algorithm>
#include <cmath>
#include <numeric>

#include "amasia/srad.hpp"
#include "core/kernels/srad_math.hpp"
#include "core/operations/srad.hpp"
#include "openmp/runtime/backend.hpp"
#include "openmp/runtime/pixels.hpp"
#include "openmp/srad/bad_frames.hpp"

namespace amasia::openmp {
namespace {

using Fields = BatchView<float>;

/// Sets each frame's Diffusion, with the old one's mean as the pivot. There is one sum for each row, added in order: an
/// OpenMP reduction may add in any order, and so change the last bit.
void measure(Fields fields, const Srad& srad, Moments<double>* row_sums, Diffusion* diffusions, int threads) {
  const Region region = region_of(srad, fields.size.frame);
  const Size size = size_of(region);
  for_each_frame_row({fields.size.frames, size}, threads, [=](std::size_t frame, std::size_t row) {
    const float* j = fields.frame(frame).row(region.first_row + row);
    const float pivot = diffusions[frame].mean;
    Moments<double> sums;
    for (std::size_t x = region.first_col; x <= region.last_col; ++x) sums.add(j[x] - pivot);
    row_sums[frame * size.rows + row] = sums;
  });
#pragma omp parallel for num_threads(threads) if (fields.size.frames > 1)
  for (std::size_t frame = 0; frame < fields.size.frames; ++frame) {
    const Moments<double>* first = row_sums + frame * size.rows;
    diffusions[frame] =
        diffusion_from(std::accumulate(first, first + size.rows, Moments<double>{}), static_cast<double>(size.pixels()),
                       diffusions[frame].mean, static_cast<float>(srad.lambda));
  }
}

struct Neighbours {
  std::size_t north, south, west, east;

  Neighbours(Size size, std::size_t y, std::size_t x)
      : north(y > 0 ? y - 1 : y),
        south(y + 1 < size.rows ? y + 1 : y),
        west(x > 0 ? x - 1 : x),
        east(x + 1 < size.cols ? x + 1 : x) {}
};

void find_coefficients(Fields fields, Fields coefficients, const Diffusion* diffusions, int threads) {
  for_each_frame_row(fields.size, threads, [=](std::size_t frame, std::size_t y) {
    const auto j = fields.frame(frame);
    const auto c = coefficients.frame(frame);
    const Diffusion diffusion = diffusions[frame];
    for (std::size_t x = 0; x < j.size.cols; ++x) {
      const auto [north, south, west, east] = Neighbours(j.size, y, x);
      const auto [numerator, denominator] =
          coefficient_at(diffusion, j(y, x), j(north, x), j(south, x), j(y, west), j(y, east));
      c(y, x) = std::min(1.0F, numerator / denominator);
    }
  });
}

void update(Fields fields, Fields coefficients, Fields updated, const Diffusion* diffusions, int threads) {
  for_each_frame_row(fields.size, threads, [=](std::size_t frame, std::size_t y) {
    const auto j = fields.frame(frame);
    const auto c = coefficients.frame(frame);
    const auto next = updated.frame(frame);
    const float step = diffusions[frame].step;
    for (std::size_t x = 0; x < j.size.cols; ++x) {
      const auto [north, south, west, east] = Neighbours(j.size, y, x);
      const float centre = j(y, x);
      next(y, x) = centre + step * (c(y, x) * (j(north, x) - centre) + c(south, x) * (j(south, x) - centre) +
                                    c(y, x) * (j(y, west) - centre) + c(y, east) * (j(y, east) - centre));
    }
  });
}

Pipeline plan_srad(Runtime& runtime, const Srad& srad, BatchSize size, Workspace& workspace) {
  const int threads = runtime.team().threads;
  const Region region = region_of(srad, size.frame);
  const ImagePiece spare = workspace.scratch_image<float>(size);
  const ImagePiece coefficients = workspace.scratch_image<float>(size);
  const auto row_sums = workspace.scratch<Moments<double>>(size.frames * size_of(region).rows);
  const auto diffusions = workspace.scratch<Diffusion>(size.frames);
  const BadFrames bad(workspace, size.frames);

  const auto extract = [=](const Operands& images) {
    const auto in = batch_of<const float>(images.input());
    const Fields j = batch_of<float>(images.output());
    bad.clear();
    for_each_pixel(size, threads, [=, &bad](std::size_t frame, std::size_t y, std::size_t x) {
      const float level = in.frame(frame)(y, x);
      if (!is_srad_level(level)) bad.mark(frame);
      j.frame(frame)(y, x) = std::exp(level / 255) * kSradScale;
    });
  };
  const auto iterate = [=](const Operands& images) {
    Fields j = batch_of<float>(images.output());
    Fields next = batch_of<float>(spare.surface());
    const Fields c = batch_of<float>(coefficients.surface());
    for (std::size_t frame = 0; frame < size.frames; ++frame) {
      diffusions.get()[frame].mean = j.frame(frame)(region.first_row, region.first_col);
    }
    measure(j, srad, row_sums.get(), diffusions.get(), threads);  // only to find the first pivots
    for (int iteration = 0; iteration < srad.iterations; ++iteration) {
      measure(j, srad, row_sums.get(), diffusions.get(), threads);
      find_coefficients(j, c, diffusions.get(), threads);
      update(j, c, next, diffusions.get(), threads);
      std::swap(j, next);
    }
  };
  const auto compress = [=](const Operands& images) {
    const Fields j = batch_of<float>(srad.iterations % 2 == 0 ? images.output() : spare.surface());
    const Fields out = batch_of<float>(images.output());
    for_each_pixel(size, threads, [=, &bad](std::size_t frame, std::size_t y, std::size_t x) {
      out.frame(frame)(y, x) = bad.has(frame) ? NAN : 255 * std::log(j.frame(frame)(y, x) / kSradScale);
    });
  };
  return {{"extract", extract}, {"iterate", iterate}, {"compress", compress}};
}

}  // namespace

Implementations plain_srad() { return implement(plan_srad); }

}  // namespace amasia::openmp
