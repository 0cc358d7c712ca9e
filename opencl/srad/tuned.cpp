#include <algorithm>
#include <array>

#include "core/operations/srad.hpp"
#include "opencl/srad/levels.hpp"

namespace amasia::opencl {
namespace {

/// It matches Job in job.cl.
struct Job {
  Strips strips;
  cl_int top, bottom, left, right;
  cl_uint run;
  cl_float pixels;
  cl_float lambda;
};

struct WorkShape {
  Strips strips;       ///< of one frame
  std::size_t groups;  ///< for one frame
};

/// A core walks along a band, so that it reads a few streams of consecutive addresses.
WorkShape cpu_shape(const Traits& device, BatchSize size) {
  constexpr std::size_t kFewestStrips = 64;
  const Strips strips = cut_into_strips(size.frame, 16, 8);
  return {strips, std::min(ceil_div<std::size_t>(strips.count, kFewestStrips),
                           ceil_div(16 * device.compute_units, size.frames))};
}

WorkShape gpu_shape(const Traits& device, BatchSize size, std::size_t group) {
  constexpr int kCols = 4;
  // Float sums over taller strips would lose precision.
  constexpr int kTallest = 512;
  // A batch takes many short groups, so that the last of them do not hold it up.
  constexpr int kTallestInBatch = 32;
  constexpr std::size_t kMostGroups = 4096;  // every group adds up the sums of all the others
  // A small image is bound by its launches, which are cheapest with few groups and few sums to add.
  const bool is_small = rows_for_one_wave(size, kCols, device.compute_units * 256) <= 2;
  const std::size_t items = device.compute_units * (is_small ? 256 : 512);
  const int rows = std::min(rows_for_one_wave(size, kCols, items), size.frames == 1 ? kTallest : kTallestInBatch);
  // Strips are then made as short as the same groups allow, so that the last one is full.
  const std::size_t groups = ceil_div<std::size_t>(cut_into_strips(size.frame, kCols, rows).count, group);
  return {cut_into_strips(size.frame, kCols, std::min(rows, rows_for_one_wave(size.frame, kCols, groups * group))),
          std::min(groups, kMostGroups)};
}

Pipeline plan_srad(Runtime& runtime, const Srad& srad, BatchSize size) {
  const Traits& device = runtime.traits();
  const auto programs = runtime.compile_by_alignment(
      {{"srad/common.cl", "srad/job.cl", device.is_cpu ? "srad/cpu.cl" : "srad/gpu.cl", "srad/tuned.cl"},
       {{"BATCH", 2}},
       device.is_cpu ? 1U : 256U});
  const std::size_t group = programs.aligned.group();
  const WorkShape shape = device.is_cpu ? cpu_shape(device, size) : gpu_shape(device, size, group);
  const auto first_sums = kernels_of(programs, "first_sums");
  // One kernel object for each direction, so that its arguments are set only once.
  const std::array iterate = {kernels_of(programs, "iterate"), kernels_of(programs, "iterate")};

  const Range range = programs.aligned.groups(shape.groups, size.frames);
  const OwnedSurface spare = runtime.allocate_image(size, sizeof(float));
  // Both generations share a buffer, since each one that a kernel takes makes its launch slower.
  const Memory sums = runtime.allocate(2 * size.frames * (shape.groups + 1) * sizeof(cl_float2));

  const Region region = region_of(srad, size.frame);
  const Job job{shape.strips,
                static_cast<cl_int>(region.first_row),
                static_cast<cl_int>(region.last_row),
                static_cast<cl_int>(region.first_col),
                static_cast<cl_int>(region.last_col),
                static_cast<cl_uint>(round_up(ceil_div<std::size_t>(shape.strips.count, shape.groups), group)),
                static_cast<float>(size_of(region).pixels()),
                static_cast<float>(srad.lambda)};

  const auto run = [=](const Operands& images) {
    const std::array j = {images.output, spare.surface};
    const std::array steps = {&iterate[0].suiting(j[0]), &iterate[1].suiting(j[0])};
    first_sums.suiting(j[0])(range, j[0], job, sums);
    for (std::size_t from = 0; from < 2; ++from)
      steps[from]->bind(j[from], j[1 - from], job, sums, static_cast<cl_int>(from));
    for (int iteration = 0; iteration < srad.iterations; ++iteration) steps[iteration % 2 == 0 ? 0 : 1]->enqueue(range);
  };
  return between_extract_and_compress(runtime, programs.aligned, srad, spare, {"iterate", run});
}

}  // namespace

Implementations tuned_srad() { return implement(plan_srad); }

}  // namespace amasia::opencl
