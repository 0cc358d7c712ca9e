#include "amasia/canny.hpp"
#include "core/kernels/canny_math.hpp"
#include "opencl/runtime/backend.hpp"

namespace amasia::opencl {
namespace {

Program compile_plain(const Runtime& runtime, int aperture, bool l2) {
  return runtime.compile({"canny/common.cl", "canny/plain.cl"}, {{"APERTURE", aperture}, {"L2", int{l2}}});
}

/// The stages after the gradients, which `gradients(images)` locates.
template <class Gradients>
Pipeline from_gradients(Runtime& runtime, const Program& program, Thresholds limits, Size size,
                        const Gradients& gradients) {
  const OwnedSurface magnitudes = runtime.allocate_image(size, sizeof(cl_uint));
  const OwnedSurface map = runtime.allocate_image(size, sizeof(cl_int));
  const OwnedSurface length = runtime.allocate_image(Size{1, 1}, sizeof(cl_uint));
  const Memory queue = runtime.allocate(size.pixels() * sizeof(cl_uint));
  const Range pixels = pixels_of(size);

  const auto magnitude = [=, kernel = program.kernel("find_magnitudes")](const Operands& images) {
    const auto [gx, gy] = gradients(images);
    kernel(pixels, gx, gy, magnitudes.surface);
  };
  const auto suppression = [=, kernel = program.kernel("suppress")](const Operands& images) {
    const auto [gx, gy] = gradients(images);
    kernel(pixels, gx, gy, magnitudes.surface, limits.low, limits.high, map.surface);
  };
  const auto in_tiles = [=, &runtime, kernel = program.kernel("spread_in_tiles")](const Operands&) {
    runtime.fill(length.memory.get(), 0, sizeof(cl_uint));
    kernel(pixels, map.surface, queue, length.memory);
  };
  const auto across_tiles = [=, &runtime, kernel = program.kernel("spread_from_queue")](const Operands&) {
    for (cl_uint begin = 0, end = 0; (end = read_value<cl_uint>(runtime, length.surface)) > begin; begin = end) {
      kernel(line_of(end - begin, 64), map.surface, queue, length.memory, begin, end);
    }
  };
  const auto edges = [=, kernel = program.kernel("write_edges")](const Operands& images) {
    kernel(pixels, map.surface, images.output);
  };
  return {{"magnitude", magnitude},
          {"suppression", suppression},
          {"inside tiles", in_tiles},
          {"across tiles", across_tiles},
          {"edges", edges}};
}

Pipeline plan_canny_from_gradients(Runtime& runtime, const CannyFromGradients& canny, Size size) {
  return from_gradients(runtime, compile_plain(runtime, 0, canny.l2), thresholds_of(canny), size,
                        [](const Operands& images) { return std::pair(images.input, images.second_input); });
}

Pipeline plan_canny(Runtime& runtime, const Canny& canny, Size size) {
  const Program program = compile_plain(runtime, canny.aperture, canny.l2);
  const OwnedSurface gx = runtime.allocate_image(size, sizeof(cl_short));
  const OwnedSurface gy = runtime.allocate_image(size, sizeof(cl_short));
  const auto gradients = [=, kernel = program.kernel("find_gradients")](const Operands& images) {
    kernel(pixels_of(size), images.input, gx.surface, gy.surface);
  };
  Pipeline stages = from_gradients(runtime, program, thresholds_of(canny), size,
                                   [=](const Operands&) { return std::pair(gx.surface, gy.surface); });
  stages.insert(stages.begin(), {"gradients", gradients});
  return stages;
}

}  // namespace

Implementations plain_canny() { return implement(plan_canny, plan_canny_from_gradients); }

}  // namespace amasia::opencl
