#include "amasia/downsample.hpp"
#include "core/planning/blur.hpp"
#include "opencl/runtime/backend.hpp"

namespace amasia::opencl {
namespace {

template <class T>
Pipeline plan_downsample(Runtime& runtime, const Downsample<T>& downsample, BatchSize size) {
  const Program program = runtime.compile(
      {{"downsample/samples.cl", "downsample/plain.cl"}, {{"IS_FLOAT", int{std::is_same_v<T, float>}}}});
  const Blur blur = blur_of(downsample);
  const Memory weights = upload_floats(runtime, blur.weights);
  const OwnedSurface across =
      runtime.allocate_image({size.frames, {size.frame.rows, downsample.output_size(size.frame).cols}}, sizeof(float));
  const auto horizontal = [=, kernel = program.kernel("blur_across")](const Operands& images) {
    kernel(program.pixels(across.surface.batch_size()), images.input, across.surface, weights, blur.radius(),
           blur.factor);
  };
  const auto vertical = [=, kernel = program.kernel("blur_down")](const Operands& images) {
    kernel(program.pixels(images.output.batch_size()), across.surface, images.output, weights, blur.radius(),
           blur.factor);
  };
  return {{"horizontal", horizontal}, {"vertical", vertical}};
}

}  // namespace

Implementations plain_downsample() { return implement(plan_downsample<std::uint8_t>, plan_downsample<float>); }

}  // namespace amasia::opencl
