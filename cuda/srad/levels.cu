#include "cuda/srad/levels.hpp"

#include "cuda/runtime/windows.cuh"

namespace amasia::cuda {
namespace {

template <bool kExtract>
__global__ void convert(Plane<const float> from, Plane<float> to, Strips strips) {
  const auto [y, x] = strips.corner(thread_index());
  if (!from.contains(y, x)) return;
  const auto values = FloatWindow<0, 4, 0>(from, x).load<1>(y)[0];
  Chunk<float, 4> converted;
  for (int i = 0; i < 4; ++i) converted.values[i] = kExtract ? expf(values[i] / 255) : 255 * logf(values[i]);
  store_pixels(to, y, x, converted);
}

}  // namespace

Pipeline between_extract_and_compress(Runtime& runtime, const Srad& srad, const OwnedSurface& spare, Stage iterate) {
  const Strips strips = cut_into_strips(spare.surface.size, 4, 1);
  const Grid grid = blocks_for(strips.count, 256);
  const auto extract = [=, &runtime](const Operands& images) {
    launch(runtime, convert<true>, grid, plane_of<const float>(images.input), plane_of<float>(images.output), strips);
  };
  const auto compress = [=, &runtime](const Operands& images) {
    const Surface& j = srad.iterations % 2 == 0 ? images.output : spare.surface;
    launch(runtime, convert<false>, grid, plane_of<const float>(j), plane_of<float>(images.output), strips);
  };
  return {{"extract", extract}, std::move(iterate), {"compress", compress}};
}

}  // namespace amasia::cuda
