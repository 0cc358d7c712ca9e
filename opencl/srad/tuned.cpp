#include <algorithm>
#include <array>

#include "core/operations/srad.hpp"
#include "opencl/srad/levels.hpp"

namespace amasia::opencl {
namespace {

/// It matches Job in tuned.cl.
struct Job {
  Strips strips;
  cl_int top, bottom, left, right;
  cl_uint run;
  cl_float pixels;
  cl_float lambda;
};

struct WorkShape {
  Strips strips;
  int batch;  ///< rows loaded at once
  cl_uint group;
  cl_uint run;
  std::size_t most_groups;
};

WorkShape choose_shape(const Traits& device, Size size) {
  if (device.is_cpu) {
    // A core walks along a band, so that it reads a few streams of consecutive addresses.
    const Strips strips = cut_into_strips(size, 16, 8);
    return {strips, 1, 1, std::max(strips.across, 64U), 16 * device.compute_units};
  }
  constexpr cl_uint kGroup = 256;
  // A small image is bound by its launches, which are cheapest with few groups and few sums to add.
  const bool is_small = rows_for_one_wave(size, 4, device.compute_units * kGroup) <= 2;
  const std::size_t groups = device.compute_units * (is_small ? 1 : 2);
  return {cut_into_strips(size, 4, rows_for_one_wave(size, 4, groups * kGroup)), 2, kGroup, kGroup, groups};
}

Pipeline plan_srad(Runtime& runtime, const Srad& srad, Size size) {
  const WorkShape shape = choose_shape(runtime.traits(), size);
  const Program program =
      runtime.compile({"srad/common.cl", "srad/tuned.cl"}, {{"GROUP", shape.group}, {"BATCH", shape.batch}});
  const Kernel first_sums = program.kernel("first_sums");
  // One kernel object for each direction, so that its arguments are set only once.
  const std::array iterate = {program.kernel("iterate"), program.kernel("iterate")};

  const std::size_t groups = std::min<std::size_t>(ceil_div(shape.strips.count, shape.run), shape.most_groups);
  const Range range = line_of(groups * shape.group, shape.group);
  const OwnedSurface spare = runtime.allocate_image(size, sizeof(float));
  // Both generations share a buffer, since each one that a kernel takes makes its launch slower.
  const Memory sums = runtime.allocate(2 * (groups + 1) * sizeof(cl_float2));

  const Region region = region_of(srad, size);
  const Job job{shape.strips,
                static_cast<cl_int>(region.first_row),
                static_cast<cl_int>(region.last_row),
                static_cast<cl_int>(region.first_col),
                static_cast<cl_int>(region.last_col),
                shape.run,
                static_cast<float>(size_of(region).pixels()),
                static_cast<float>(srad.lambda)};

  const auto run = [=](const Operands& images) {
    const std::array j = {images.output, spare.surface};
    first_sums(range, j[0], job, sums);
    for (std::size_t from = 0; from < 2; ++from)
      iterate[from].bind(j[from], j[1 - from], job, sums, static_cast<cl_int>(from));
    for (int iteration = 0; iteration < srad.iterations; ++iteration)
      iterate[iteration % 2 == 0 ? 0 : 1].enqueue(range);
  };
  return between_extract_and_compress(program, srad, spare, {"iterate", run});
}

}  // namespace

Implementations tuned_srad() { return implement(plan_srad); }

}  // namespace amasia::opencl
