#include <algorithm>

#include "amasia/canny.hpp"
#include "core/kernels/bit_planes.hpp"
#include "core/kernels/canny_math.hpp"
#include "core/text.hpp"
#include "opencl/runtime/backend.hpp"

namespace amasia::opencl {
namespace {

Stage front_end(Runtime& runtime, int aperture, Thresholds limits, Size size, const BitPlanes& planes) {
  const Traits& device = runtime.traits();
  const char* file = "canny/cpu_front_end.cl";
  Strips strips = cut_into_strips(size, 1024, 64);
  if (device.has_ptx && aperture == 3 && !limits.l2) {
    file = "canny/half_front_end.cl";
    strips = cut_into_strips(size, 16, std::min(32, rows_for_one_wave(size, 16, 512 * device.compute_units, 4)));
  } else if (!device.is_cpu) {
    file = "canny/gpu_front_end.cl";
    strips = cut_into_strips(size, 8, std::clamp(rows_for_one_wave(size, 8, 1024 * device.compute_units), 4, 32));
  }
  const Program program = runtime.compile({"canny/common.cl", file}, {{"APERTURE", aperture}, {"L2", int{limits.l2}}});
  const Range range = line_of(strips.count, device.is_cpu ? 1 : group_size(device));
  return {"front end", [=, kernel = KernelByAlignment(program, "front_end", device.is_cpu)](const Operands& images) {
            kernel(range, images.input, aperture == 0 ? images.second_input : images.input, strips, limits.low,
                   limits.high, planes.candidates, planes.edges, planes.stride);
          }};
}

Pipeline make_pipeline(Runtime& runtime, int aperture, Thresholds limits, Size size) {
  constexpr std::size_t kSides = 4;
  const Traits& device = runtime.traits();
  const cl_uint group = device.is_cpu ? 16 : 64;
  const Program program = runtime.compile({"canny/hysteresis.cl"}, {{"GROUP", group}});
  const BitPlanes planes(runtime, size, 32);
  const Range per_side = line_of(planes.tiles * kSides, group * kSides);
  const Strips strips = device.is_cpu ? row_pieces(size) : cut_into_strips(size, 16, 4);

  const auto in_tiles = [=, settle = program.kernel("settle_tiles")](const Operands&) {
    settle(line_of(planes.tiles, group), planes.candidates, planes.edges, planes.sides, planes.parents, planes.across,
           planes.tiles);
  };
  const auto across_tiles = [=, join = program.kernel("join_tiles"), decide = program.kernel("decide_borders"),
                             finish = program.kernel("finish_tiles")](const Operands&) {
    join(per_side, planes.sides, planes.parents, planes.across, planes.tiles);
    decide(per_side, planes.sides, planes.parents, planes.tiles);
    finish(line_of(planes.tiles, group), planes.candidates, planes.edges, planes.sides, planes.across, planes.tiles);
  };
  const auto edges = [=, write = program.kernel("write_edges")](const Operands& images) {
    write(line_of(strips.count, group_size(device)), planes.edges, planes.across, images.output, strips);
  };
  return {front_end(runtime, aperture, limits, size, planes),
          {"inside tiles", in_tiles},
          {"across tiles", across_tiles},
          {"edges", edges}};
}

Pipeline plan_canny(Runtime& runtime, const Canny& canny, Size size) {
  return make_pipeline(runtime, canny.aperture, thresholds_of(canny), size);
}

Pipeline plan_canny_from_gradients(Runtime& runtime, const CannyFromGradients& canny, Size size) {
  return make_pipeline(runtime, 0, thresholds_of(canny), size);
}

}  // namespace

Implementations tuned_canny() { return implement(plan_canny, plan_canny_from_gradients); }

}  // namespace amasia::opencl
