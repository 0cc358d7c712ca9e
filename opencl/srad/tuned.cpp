#include <algorithm>
#include <array>

#include "algorithms/srad.hpp"
#include "core/knob.hpp"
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
    const Strips strips = cut_into_strips(size, 16, knob("R", 8));
    return {strips, 1, 1, std::max(strips.across, 64U), 16 * device.compute_units};
  }
  const cl_uint group = static_cast<cl_uint>(knob("T", 256));
  return {
      cut_into_strips(
          size, 4,
          knob("R", rows_for_one_wave(size, 4, static_cast<std::size_t>(knob("G", 2)) * device.compute_units * group))),
      knob("B", 4), group, group, static_cast<std::size_t>(knob("G", 2)) * device.compute_units};
}

}  // namespace

Pipeline tuned_srad(Runtime& runtime, const Srad& srad, Size size) {
  const WorkShape shape = choose_shape(runtime.traits(), size);
  const Program program = runtime.compile({"srad/common.cl", "srad/tuned.cl"},
                                          {{"GROUP", shape.group}, {"BATCH", shape.batch}, {"AHEAD", knob("P", 4)}});
  const Kernel first_sums = program.kernel("first_sums");
  // One kernel object for each direction, so that its arguments seldom change.
  const std::array iterate = {program.kernel("iterate"), program.kernel("iterate")};

  const std::size_t groups = std::min<std::size_t>(ceil_div(shape.strips.count, shape.run), shape.most_groups);
  const Range range = line_of(groups * shape.group, shape.group);
  const OwnedSurface spare = runtime.allocate_image(size, sizeof(float));
  const std::size_t sums_bytes = (groups + 1) * sizeof(cl_float2);
  const std::array sums = {runtime.allocate(sums_bytes), runtime.allocate(sums_bytes)};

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
    first_sums(range, j[0], job, sums[0]);
    for (int iteration = 0; iteration < srad.iterations; ++iteration) {
      const auto from = static_cast<std::size_t>(iteration % 2);
      iterate[from](range, j[from], j[1 - from], job, sums[from], sums[1 - from], cl_int{iteration % 2});
    }
  };
  return between_extract_and_compress(program, srad, spare, {"iterate", run});
}

}  // namespace amasia::opencl
