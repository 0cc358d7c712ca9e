#include <utility>

#include "core/operations/srad.hpp"
#include "core/planning/srad_sums.hpp"
#include "core/planning/srad_turns.hpp"
#include "opencl/srad/levels.hpp"

namespace amasia::opencl {
namespace {

Pipeline plan_srad(Runtime& runtime, const Srad& srad, BatchSize size, Workspace& workspace) {
  const Program program = runtime.compile({{"srad/common.cl", "srad/plain.cl"}});
  const Kernel take_first_pivots = program.kernel("take_first_pivots");
  const Kernel sum_rows = program.kernel("sum_rows");
  const Kernel finish_sums = program.kernel("finish_sums");
  const Kernel find_coefficients = program.kernel("find_coefficients");
  const Kernel update = program.kernel("update");

  const Region region = region_of(srad, size.frame);
  const std::size_t groups = summing_groups(srad, size.frame, workspace.call());
  const ImagePiece spare = workspace.scratch_image<float>(size);
  const ImagePiece c = workspace.scratch_image<float>(size);
  const auto partial_sums = workspace.scratch<Moments<float>>(size.frames * groups);
  const auto diffusions = workspace.scratch<Diffusion>(size.frames);

  const auto iterate = [=](const Operands& images) {
    Surface j = images.output();
    Surface next = spare.surface();
    const auto in_region = [&] { return crop(j, region.first_row, region.first_col, size_of(region)); };
    const auto measure = [&] {
      sum_rows(program.groups(groups, size.frames), in_region(), diffusions, partial_sums);
      finish_sums(program.groups(1, size.frames), partial_sums, static_cast<cl_uint>(groups),
                  static_cast<float>(size_of(region).pixels()), static_cast<float>(srad.lambda), diffusions);
    };
    take_first_pivots(line_of(1, 1, size.frames), in_region(), diffusions);
    measure();  // only to move the pivot to the mean
    for (int iteration = 0; iteration < srad.iterations; ++iteration) {
      measure();
      find_coefficients(program.pixels(size), j, c.surface(), diffusions);
      update(program.pixels(size), j, c.surface(), next, diffusions);
      std::swap(j, next);
    }
  };
  return between_extract_and_compress(runtime, program, size, after_turns(srad, spare), {"iterate", iterate},
                                      workspace);
}

}  // namespace

Implementations plain_srad() { return implement(plan_srad); }

}  // namespace amasia::opencl
