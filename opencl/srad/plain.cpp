#include <algorithm>
#include <utility>

#include "core/operations/srad.hpp"
#include "opencl/srad/levels.hpp"

namespace amasia::opencl {
namespace {

Pipeline plan_srad(Runtime& runtime, const Srad& srad, Size size) {
  constexpr int kGroup = 256;
  constexpr std::size_t kMostGroups = 1024;
  const Program program = runtime.compile({"srad/common.cl", "srad/plain.cl"}, {{"GROUP", kGroup}});
  const Kernel take_first_pivot = program.kernel("take_first_pivot");
  const Kernel sum_rows = program.kernel("sum_rows");
  const Kernel finish_sums = program.kernel("finish_sums");
  const Kernel find_coefficients = program.kernel("find_coefficients");
  const Kernel update = program.kernel("update");

  const Region region = region_of(srad, size);
  const std::size_t groups = std::min(size_of(region).rows, kMostGroups);
  const OwnedSurface spare = runtime.allocate_image(size, sizeof(float));
  const OwnedSurface c = runtime.allocate_image(size, sizeof(float));
  const Memory partial_sums = runtime.allocate(groups * sizeof(cl_float2));
  const Memory diffusion = runtime.allocate(sizeof(cl_float4));

  const auto iterate = [=](const Operands& images) {
    Surface j = images.output;
    Surface next = spare.surface;
    const auto in_region = [&] { return crop(j, region.first_row, region.first_col, size_of(region)); };
    const auto measure = [&] {
      sum_rows(line_of(groups * kGroup, kGroup), in_region(), diffusion, partial_sums);
      finish_sums(line_of(kGroup, kGroup), partial_sums, static_cast<cl_uint>(groups),
                  static_cast<float>(size_of(region).pixels()), static_cast<float>(srad.lambda), diffusion);
    };
    take_first_pivot(line_of(1, 1), in_region(), diffusion);
    measure();  // only to move the pivot to the mean
    for (int iteration = 0; iteration < srad.iterations; ++iteration) {
      measure();
      find_coefficients(pixels_of(size), j, c.surface, diffusion);
      update(pixels_of(size), j, c.surface, next, diffusion);
      std::swap(j, next);
    }
  };
  return between_extract_and_compress(program, srad, spare, {"iterate", iterate});
}

}  // namespace

Implementations plain_srad() { return implement(plan_srad); }

}  // namespace amasia::opencl
