#include "cuda/otsu/levels.hpp"
#include "cuda/runtime/launch.cuh"

namespace amasia::cuda {
namespace {

template <class T>
__global__ void write_mask(Plane<const T> in, Plane<const T> levels, Plane<std::uint8_t> out) {
  const auto [frame, y, x] = own_pixel(in);
  if (in.contains(y, x)) out.frame(frame)(y, x) = in.frame(frame)(y, x) > *levels.frame(frame).data ? 255 : 0;
}

template <class T>
Pipeline plan_otsu(Runtime& runtime, const Otsu& /*otsu*/, BatchOf<T> size, Workspace& workspace) {
  const auto mask = [&runtime](const Surface& input, const Surface& levels, const Surface& output) {
    launch(runtime, write_mask<T>, pixel_grid(input.batch_size()), plane_of<const T>(input), plane_of<const T>(levels),
           plane_of<std::uint8_t>(output));
  };
  return otsu_stages(runtime, Variant::plain, size, workspace, FindLevels<T>(runtime), mask);
}

}  // namespace

Implementations plain_otsu() { return implement(plan_otsu<std::uint8_t>, plan_otsu<std::uint16_t>); }

}  // namespace amasia::cuda
