#include <algorithm>
#include <array>
#include <bit>
#include <optional>

#include "core/operations/srad.hpp"
#include "core/planning/srad_tiles.hpp"
#include "core/planning/srad_turns.hpp"
#include "opencl/runtime/shaped_kernel.hpp"
#include "opencl/srad/job.h"
#include "opencl/srad/levels.hpp"

namespace amasia::opencl {

ShapeSpaces srad_shapes() {
  const std::vector<ShapeParameter> for_gpu = {{"in_flight", {1, 2, 3, 4, 6}},
                                               {"prefetch", {0, 1, 2, 4}},
                                               resident_items(),
                                               gpu_group(),
                                               // Float sums over taller strips would lose precision.
                                               {"strip_rows", {8, 16, 32, 64, 128, 256, 512}}};
  const std::vector<ShapeParameter> for_cpu = {{"strip_rows", {2, 4, 8, 16, 32, 64}}, {"groups", {1, 2, 4, 8, 16, 32}}};
  // A batch does better with many short strips, so that the last groups do not hold it up.
  return {{"srad",
           {"group=256 in_flight=2 items=512 prefetch=1 strip_rows=512", "groups=16 strip_rows=8"},
           for_gpu,
           for_cpu},
          {"srad batches",
           {"group=256 in_flight=2 items=512 prefetch=1 strip_rows=32", "groups=16 strip_rows=8"},
           for_gpu,
           for_cpu}};
}

namespace {

struct Division {
  Strips strips;       ///< of one frame
  std::size_t groups;  ///< for one frame
};

/// A core walks along a band, so that it reads a few streams of consecutive addresses.
Division divide_for_cpu(const ShapedKernel& shape, Size frame) {
  constexpr std::size_t kFewestStrips = 64;
  const Strips strips = cut_into_strips(frame, kCpuLanes, shape["strip_rows"]);
  return {strips, std::min(ceil_div<std::size_t>(strips.count, kFewestStrips), shape.on_device("groups"))};
}

Division divide_for_gpu(const ShapedKernel& shape, BatchSize size, std::size_t group) {
  constexpr int kCols = 4;
  constexpr std::size_t kMostGroups = 4096;  // every group adds up the sums of all the others
  // A small image is bound by its launches, which are cheapest with few groups and few sums to add.
  const std::size_t wave = shape.on_device("items");
  const std::size_t items = rows_for_one_wave(size, kCols, wave / 2) <= 2 ? wave / 2 : wave;
  const int rows = std::min(rows_for_one_wave(size, kCols, items), shape["strip_rows"]);
  // Strips are then made as short as the same groups allow, so that the last one is full.
  const std::size_t groups = ceil_div<std::size_t>(cut_into_strips(size.frame, kCols, rows).count, group);
  return {cut_into_strips(size.frame, kCols, std::min(rows, rows_for_one_wave(size.frame, kCols, groups * group))),
          std::min(groups, kMostGroups)};
}

/// Nothing if a frame does not fit a group.
std::optional<Pipeline> on_chip(Runtime& runtime, const Srad& srad, BatchSize size, Workspace& workspace) {
  constexpr int kMostItems = 256;
  const std::size_t bytes = runtime.traits().local_bytes - kMostItems * sizeof(cl_float2);
  const auto tiles = srad_tiles_for(srad, workspace.call().size_with(size.frame),
                                    {runtime.info().compute_units, bytes, kMostItems, 1});
  if (!tiles) return std::nullopt;
  Source source{{"srad/common.cl", "srad/on_chip.cl"}};
  source.is_for_cpu = false;
  source.group = std::bit_ceil(static_cast<std::size_t>(threads_for(*tiles)));
  const Program program = runtime.compile(source);
  if (program.group() < source.group) return std::nullopt;
  const auto run = [=, tiles = *tiles, kernel = program.kernel("iterate_on_chip")](const Operands& images) {
    kernel(program.groups(1, size.frames), images.output(), tiles, LocalBytes{room_bytes_for(tiles)});
  };
  return with_path(between_extract_and_compress(runtime, program, size, std::nullopt, {"iterate", run}, workspace),
                   runtime.dialect(false) + ", on chip");
}

Pipeline plan_srad(Runtime& runtime, const Srad& srad, BatchSize size, Workspace& workspace) {
  const BatchSize call = workspace.call().size_with(size.frame);
  ShapedKernel shape(runtime, {call.frames == 1 ? "srad" : "srad batches", "", call});
  if (auto small = shape.is_for_cpu() ? std::nullopt : on_chip(runtime, srad, size, workspace))
    return shape.keyed(*std::move(small));
  Source source{{"srad/common.cl", "srad/job.h", shape.is_for_cpu() ? "srad/cpu.cl" : "srad/gpu.cl", "srad/tuned.cl"}};
  if (!shape.is_for_cpu()) source.constants = {{"BATCH", shape["in_flight"]}, {"AHEAD", shape["prefetch"]}};
  const auto programs = shape.compile_by_alignment(source);
  const std::size_t group = programs.aligned.group();
  const Division division = shape.is_for_cpu() ? divide_for_cpu(shape, size.frame) : divide_for_gpu(shape, call, group);
  const auto first_sums = kernels_of(programs, "first_sums");
  // One kernel object for each direction, so that its arguments are set only once.
  const std::array iterate = {kernels_of(programs, "iterate"), kernels_of(programs, "iterate")};

  const Range range = programs.aligned.groups(division.groups, size.frames);
  const ImagePiece spare = workspace.scratch_image<float>(size);
  // Both generations share a buffer, since each one that a kernel takes makes its launch slower.
  const auto sums = workspace.scratch<Moments<float>>(2 * size.frames * (division.groups + 1));

  const Region region = region_of(srad, size.frame);
  const SradJob job{
      division.strips,
      static_cast<cl_int>(region.first_row),
      static_cast<cl_int>(region.last_row),
      static_cast<cl_int>(region.first_col),
      static_cast<cl_int>(region.last_col),
      static_cast<cl_uint>(round_up(ceil_div<std::size_t>(division.strips.count, division.groups), group)),
      static_cast<float>(size_of(region).pixels()),
      static_cast<float>(srad.lambda)};

  const auto run = [=](const Operands& images) {
    const std::array j = {images.output(), spare.surface()};
    const std::array steps = {&iterate[0].suiting(j[0]), &iterate[1].suiting(j[0])};
    first_sums.suiting(j[0])(range, j[0], job, sums);
    for (std::size_t from = 0; from < 2; ++from)
      steps[from]->bind(j[from], j[1 - from], job, sums, static_cast<cl_int>(from));
    for (int iteration = 0; iteration < srad.iterations; ++iteration) steps[iteration % 2 == 0 ? 0 : 1]->enqueue(range);
  };
  return shape.described(between_extract_and_compress(runtime, programs.aligned, size, after_turns(srad, spare),
                                                      {"iterate", run}, workspace));
}

}  // namespace

Implementations tuned_srad() { return implement(plan_srad); }

}  // namespace amasia::opencl
