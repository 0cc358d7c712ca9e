#include <algorithm>

#include "amasia/canny.hpp"
#include "core/kernels/bit_planes.hpp"
#include "core/kernels/canny_math.hpp"
#include "opencl/runtime/backend.hpp"

namespace amasia::opencl {
namespace {

Stage front_end(Runtime& runtime, int aperture, Thresholds limits, BatchSize size, const BitPlanes& planes) {
  const Traits& device = runtime.traits();
  std::vector<std::string_view> files = {"canny/common.cl", "canny/cpu_front_end.cl"};
  Strips strips = cut_into_strips(size, 1024, 64);
  if (device.has_ptx && aperture == 3 && !limits.l2) {
    files = {"runtime/half_pairs.cl", "canny/common.cl", "canny/half_front_end.cl"};
    strips =
        quickest_strips(size, {.cols = 16, .warm_up = 3, .tallest = 32, .multiple = 4}, 384 * device.compute_units);
  } else if (!device.is_cpu) {
    files.back() = "canny/gpu_front_end.cl";
    strips = cut_into_strips(size, 8, std::clamp(rows_for_one_wave(size, 8, 1024 * device.compute_units), 4, 32));
  }
  const auto programs = runtime.compile_by_alignment(
      {files, {{"APERTURE", aperture}, {"L2", int{limits.l2}}}, device.is_cpu ? 1 : group_size(device)});
  const Range range = programs.aligned.items(strips.count);
  return {"front end", [=, kernels = kernels_of(programs, "front_end")](const Operands& images) {
            kernels.suiting(images.input)(range, images.input, aperture == 0 ? images.second_input : images.input,
                                          strips, limits.low, limits.high, planes.candidates, planes.edges,
                                          planes.stride, planes.frame_words);
          }};
}

Stage edges(Runtime& runtime, BatchSize size, const BitPlanes& planes) {
  const Strips strips = runtime.traits().is_cpu ? row_pieces(size) : cut_into_strips(size, 16, 4);
  const auto programs = runtime.compile_by_alignment({{"canny/edges.cl"}, {}, group_size(runtime.traits())});
  return {"edges", [=, kernels = kernels_of(programs, "write_edges")](const Operands& images) {
            kernels.suiting(images.output)(programs.aligned.items(strips.count), planes.edges, planes.stride,
                                           planes.frame_words, images.output, strips);
          }};
}

Pipeline make_pipeline(Runtime& runtime, int aperture, Thresholds limits, BatchSize size) {
  constexpr std::size_t kSides = 4;
  const Program program =
      runtime.compile({{"runtime/forest.cl", "canny/hysteresis.cl"}, {}, kSides * (runtime.traits().is_cpu ? 16 : 64)});
  const BitPlanes planes(runtime, size, 32);
  const Range per_tile = line_of(planes.tiles, program.group() / kSides);
  const Range per_side = program.items(planes.tiles * kSides);

  const auto in_tiles = [=, settle = program.kernel("settle_tiles")](const Operands&) {
    settle(per_tile, planes.candidates, planes.edges, planes.sides, planes.parents, planes.across, planes.tiles);
  };
  const auto across_tiles = [=, join = program.kernel("join_tiles"), decide = program.kernel("decide_borders"),
                             finish = program.kernel("finish_tiles")](const Operands&) {
    join(per_side, planes.sides, planes.parents, planes.across, planes.tiles, planes.tiles_in_frame);
    decide(per_side, planes.sides, planes.parents, planes.tiles);
    finish(per_tile, planes.candidates, planes.edges, planes.sides, planes.across, planes.tiles);
  };
  return {front_end(runtime, aperture, limits, size, planes),
          {"inside tiles", in_tiles},
          {"across tiles", across_tiles},
          edges(runtime, size, planes)};
}

Pipeline plan_canny(Runtime& runtime, const Canny& canny, BatchSize size) {
  return make_pipeline(runtime, canny.aperture, thresholds_of(canny), size);
}

Pipeline plan_canny_from_gradients(Runtime& runtime, const CannyFromGradients& canny, BatchSize size) {
  return make_pipeline(runtime, 0, thresholds_of(canny), size);
}

}  // namespace

Implementations tuned_canny() { return implement(plan_canny, plan_canny_from_gradients); }

}  // namespace amasia::opencl
