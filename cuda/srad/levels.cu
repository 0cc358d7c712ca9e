#include "cuda/srad/levels.hpp"

#include "cuda/runtime/windows.cuh"

namespace amasia::cuda {
namespace {

template <bool kExtract, bool kAligned>
__global__ void convert(Plane<const float> from, Plane<float> to, Strips strips) {
  const auto [y, x] = strips.corner(thread_index());
  if (!from.contains(y, x)) return;
  const auto values = Window<float, 0, 4, 0, kAligned, Border::undefined>(from, x).template load<1>(y)[0];
  Chunk<float, 4> converted;
  for (int i = 0; i < 4; ++i) converted.values[i] = kExtract ? expf(values[i] / 255) : 255 * logf(values[i]);
  store_pixels(to, y, x, converted);
}

template <bool kExtract>
void launch_convert(const Runtime& runtime, const Surface& from, const Surface& to) {
  const Strips strips = cut_into_strips(from.size, 4, 1);
  const auto source = plane_of<const float>(from);
  launch(runtime, source.aligned ? convert<kExtract, true> : convert<kExtract, false>, blocks_for(strips.count, 256),
         source, plane_of<float>(to), strips);
}

}  // namespace

Pipeline between_extract_and_compress(Runtime& runtime, const Srad& srad, const OwnedSurface& spare, Stage iterate) {
  clear_padding(runtime, spare.surface);
  const auto extract = [&runtime](const Operands& images) {
    launch_convert<true>(runtime, images.input, images.output);
  };
  const auto compress = [=, &runtime](const Operands& images) {
    launch_convert<false>(runtime, srad.iterations % 2 == 0 ? images.output : spare.surface, images.output);
  };
  return {{"extract", extract}, std::move(iterate), {"compress", compress}};
}

}  // namespace amasia::cuda
