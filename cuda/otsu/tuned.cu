// The tuned histogram, and a mask in wide loads and stores. Bound by memory.

#include "cuda/otsu/levels.hpp"
#include "cuda/runtime/pointwise.cuh"

namespace amasia::cuda {
namespace {

template <class T>
struct AboveLevel {
  Plane<const T> levels;

  [[nodiscard]] __device__ auto for_frame(unsigned frame) const {
    wait_for_previous_kernel();
    return [level = *levels.frame(frame).data](T pixel, bool /*is_pixel*/) { return pixel > level ? 255U : 0U; };
  }
};

template <class T>
Pipeline plan_otsu(Runtime& runtime, const Otsu& /*otsu*/, BatchOf<T> size, Workspace& workspace) {
  const auto mask = [&runtime, overlap = has_hopper_code(runtime, map_chunks<T, std::uint8_t, AboveLevel<T>>)](
                        const Surface& input, const Surface& levels, const Surface& output) {
    map_pixels<T, std::uint8_t>(runtime, input, output, AboveLevel<T>{plane_of<const T>(levels)}, overlap);
  };
  return otsu_stages(runtime, Variant::tuned, size, workspace, FindLevels<T>(runtime), mask);
}

}  // namespace

Implementations tuned_otsu() { return implement(plan_otsu<std::uint8_t>, plan_otsu<std::uint16_t>); }

}  // namespace amasia::cuda
