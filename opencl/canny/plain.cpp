#include "amasia/canny.hpp"
#include "core/kernels/canny_math.hpp"
#include "core/planning/canny_slices.hpp"
#include "opencl/runtime/backend.hpp"

namespace amasia::opencl {
namespace {

Program compile_plain(Runtime& runtime, int aperture, bool l2) {
  return runtime.compile({{"canny/common.cl", "canny/plain.cl"}, {{"APERTURE", aperture}, {"L2", int{l2}}}});
}

/// The stages after the gradients, which `gradients(images)` locates.
template <class Gradients>
Pipeline from_gradients(Runtime& runtime, const Program& program, Thresholds limits, BatchSize size,
                        Workspace& workspace, const Gradients& gradients) {
  const ImagePiece magnitudes = workspace.scratch_image<std::uint32_t>(size);
  const ImagePiece map = workspace.scratch_image<int>(size);
  const std::vector<CannySlice> slices = cut_into_slices(workspace, map);
  const Range pixels = program.pixels(size);

  const auto magnitude = [=, kernel = program.kernel("find_magnitudes")](const Operands& images) {
    const auto [gx, gy] = gradients(images);
    kernel(pixels, gx, gy, magnitudes.surface());
  };
  const auto suppression = [=, kernel = program.kernel("suppress")](const Operands& images) {
    const auto [gx, gy] = gradients(images);
    kernel(pixels, gx, gy, magnitudes.surface(), limits.low, limits.high, map.surface());
  };
  const auto in_tiles = [=, &runtime, kernel = program.kernel("spread_in_tiles")](const Operands&) {
    for (const CannySlice& slice : slices) {
      runtime.queue().fill(slice.length.surface().memory, 0, sizeof(cl_uint));
      kernel(program.pixels(slice.map().batch_size()), slice.map(), slice.queue, slice.length.surface().memory);
    }
  };
  const auto across_tiles = [=, &runtime, kernel = program.kernel("spread_from_queue")](const Operands&) {
    const std::size_t group = std::min<std::size_t>(64, program.group());
    for (const CannySlice& slice : slices) {
      for_each_round(runtime, slice, [&](cl_uint begin, cl_uint end) {
        kernel(line_of(end - begin, group), slice.map(), slice.queue, slice.length.surface().memory, begin, end);
      });
    }
  };
  const auto edges = [=, kernel = program.kernel("write_edges")](const Operands& images) {
    kernel(pixels, map.surface(), images.output());
  };
  return {{"magnitude", magnitude},
          {"suppression", suppression},
          {"inside tiles", in_tiles},
          {"across tiles", across_tiles},
          {"edges", edges}};
}

Pipeline plan_canny_from_gradients(Runtime& runtime, const CannyFromGradients& canny, BatchSize size,
                                   Workspace& workspace) {
  return from_gradients(runtime, compile_plain(runtime, 0, canny.l2), thresholds_of(canny), size, workspace,
                        [](const Operands& images) { return std::pair(images.input(), images.input(1)); });
}

Pipeline plan_canny(Runtime& runtime, const Canny& canny, BatchSize size, Workspace& workspace) {
  const Program program = compile_plain(runtime, canny.aperture, canny.l2);
  const ImagePiece gx = workspace.scratch_image<std::int16_t>(size);
  const ImagePiece gy = workspace.scratch_image<std::int16_t>(size);
  const auto gradients = [=, kernel = program.kernel("find_gradients")](const Operands& images) {
    kernel(program.pixels(size), images.input(), gx.surface(), gy.surface());
  };
  Pipeline pipeline = from_gradients(runtime, program, thresholds_of(canny), size, workspace,
                                     [=](const Operands&) { return std::pair(gx.surface(), gy.surface()); });
  pipeline.stages.insert(pipeline.stages.begin(), {"gradients", gradients});
  return pipeline;
}

}  // namespace

Implementations plain_canny() { return implement(plan_canny, plan_canny_from_gradients); }

}  // namespace amasia::opencl
