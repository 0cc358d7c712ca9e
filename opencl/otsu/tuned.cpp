#include "opencl/convert/tuned.hpp"

#include "opencl/otsu/levels.hpp"

namespace amasia::opencl {

ShapeSpaces otsu_shapes() { return {conversion_shapes("otsu")}; }

namespace {

template <class T>
Pipeline plan_otsu(Runtime& runtime, const Otsu& /*otsu*/, BatchOf<T> size, Workspace& workspace) {
  ShapedKernel shape(runtime, {"otsu", name_of(SampleType::of<T>()), size});
  const auto mask = converter<T, std::uint8_t, Surface>(shape);
  return shape.described(otsu_stages(runtime, Variant::tuned, size, workspace, level_finder<T>(runtime), mask));
}

}  // namespace

Implementations tuned_otsu() { return implement(plan_otsu<std::uint8_t>, plan_otsu<std::uint16_t>); }

}  // namespace amasia::opencl
