#include "amasia/downsample.hpp"
#include "core/planning/blur.hpp"
#include "opencl/runtime/backend.hpp"
#include "opencl/runtime/samples.hpp"

namespace amasia::opencl {
namespace {

template <class T>
Pipeline plan_downsample(Runtime& runtime, const Downsample<T>& downsample, BatchSize size, Workspace& workspace) {
  const Program program = runtime.compile(with_type<T>({{"downsample/samples.cl", "downsample/plain.cl"}}));
  const Blur blur = blur_of(downsample);
  const Piece weights = workspace.constants(blur.weights);
  const ImagePiece across =
      workspace.scratch_image<float>({size.frames, {size.frame.rows, downsampled(size.frame, downsample.factor).cols}});
  const auto horizontal = [=, kernel = program.kernel("blur_across")](const Operands& images) {
    kernel(program.pixels(across.size()), images.input(), across.surface(), weights, blur.radius(), blur.factor);
  };
  const auto vertical = [=, kernel = program.kernel("blur_down")](const Operands& images) {
    kernel(program.pixels(images.output().batch_size()), across.surface(), images.output(), weights, blur.radius(),
           blur.factor);
  };
  return {{"horizontal", horizontal}, {"vertical", vertical}};
}

}  // namespace

Implementations plain_downsample() { return implement(AMASIA_FOR_ALL_LEVELS(plan_downsample)); }

}  // namespace amasia::opencl
