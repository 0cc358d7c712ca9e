#include <fmt/format.h>

#include <algorithm>

#include "amasia/canny.hpp"
#include "core/kernels/canny_math.hpp"
#include "core/planning/bit_planes.hpp"
#include "opencl/runtime/shaped_kernel.hpp"

namespace amasia::opencl {

ShapeSpaces canny_shapes() {
  const ShapeParameter tile_group{"tile_group", {32, 64, 128, 256}};  // of the hysteresis
  const ShapeParameter strip_rows{"strip_rows", {4, 8, 16, 32, 64, 128}};
  const std::vector<ShapeParameter> for_gpu = {gpu_group(), strip_rows, resident_items(), tile_group};
  const std::vector<ShapeParameter> for_cpu = {{"strip_cols", {256, 512, 1024, 2048, 4096}}, strip_rows, tile_group};
  return {{"canny",
           {"group=128 items=1024 strip_rows=32 tile_group=256", "strip_cols=1024 strip_rows=64 tile_group=64"},
           for_gpu,
           for_cpu},
          {"canny halves",
           {"group=128 items=384 strip_rows=32 tile_group=256", "strip_cols=1024 strip_rows=64 tile_group=64"},
           for_gpu,
           for_cpu}};
}

namespace {

bool suits_halves(const Runtime& runtime, int aperture, Thresholds limits) {
  return runtime.traits().has_ptx && aperture == 3 && !limits.l2;
}

Stage front_end(ShapedKernel& shape, int aperture, Thresholds limits, BatchSize size, const BitPlanes& planes) {
  Source source{{"canny/common.cl"}, {{"APERTURE", aperture}, {"L2", int{limits.l2}}}};
  const int tallest = shape["strip_rows"];
  const Strips strips = [&] {
    if (shape.is_for_cpu()) {
      source.files.emplace_back("canny/cpu_front_end.cl");
      source.constants.emplace_back("PIECE_COLS", shape["strip_cols"]);
      return cut_into_strips(size, shape["strip_cols"], tallest);
    }
    if (suits_halves(shape.runtime(), aperture, limits)) {
      source.files = {"runtime/half_pairs.cl", "canny/common.cl", "canny/half_front_end.cl"};
      return quickest_strips(size, {.cols = 16, .warm_up = 3, .tallest = tallest, .multiple = 4},
                             shape.on_device("items"));
    }
    source.files.emplace_back("canny/gpu_front_end.cl");
    return cut_into_strips(size, 8, std::clamp(rows_for_one_wave(size, 8, shape.on_device("items")), 4, tallest));
  }();
  const auto programs = shape.compile_by_alignment(source);
  const Range range = programs.aligned.items(strips.count);
  return {"front end", [=, kernels = kernels_of(programs, "front_end")](const Operands& images) {
            kernels.suiting(images.input())(range, images.input(), aperture == 0 ? images.input(1) : images.input(),
                                            strips, limits.low, limits.high, planes.candidates, planes.edges,
                                            planes.stride, planes.frame_words);
          }};
}

Stage edges(ShapedKernel& shape, BatchSize size, const BitPlanes& planes) {
  const Strips strips = shape.is_for_cpu() ? cut_into_strips(size, 8192, 8) : cut_into_strips(size, 16, 4);
  const auto programs = shape.compile_by_alignment({{"canny/edges.cl"}});
  return {"edges", [=, kernels = kernels_of(programs, "write_edges")](const Operands& images) {
            kernels.suiting(images.output())(programs.aligned.items(strips.count), planes.edges, planes.stride,
                                             planes.frame_words, images.output(), strips);
          }};
}

Pipeline make_pipeline(Runtime& runtime, int aperture, Thresholds limits, BatchSize size, Workspace& workspace) {
  constexpr std::size_t kSides = 4;
  ShapedKernel shape(runtime, {suits_halves(runtime, aperture, limits) ? "canny halves" : "canny",
                               fmt::format("aperture {}, {}", aperture, limits.l2 ? "L2" : "L1"), size});
  const Program program = shape.compile({{"runtime/forest.cl", "canny/hysteresis.cl"}}, "tile_group");
  const BitPlanes planes(workspace, size, 32);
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
  return shape.described({front_end(shape, aperture, limits, size, planes),
                          {"inside tiles", in_tiles},
                          {"across tiles", across_tiles},
                          edges(shape, size, planes)});
}

Pipeline plan_canny(Runtime& runtime, const Canny& canny, BatchSize size, Workspace& workspace) {
  return make_pipeline(runtime, canny.aperture, thresholds_of(canny), size, workspace);
}

Pipeline plan_canny_from_gradients(Runtime& runtime, const CannyFromGradients& canny, BatchSize size,
                                   Workspace& workspace) {
  return make_pipeline(runtime, 0, thresholds_of(canny), size, workspace);
}

}  // namespace

Implementations tuned_canny() { return implement(plan_canny, plan_canny_from_gradients); }

}  // namespace amasia::opencl
