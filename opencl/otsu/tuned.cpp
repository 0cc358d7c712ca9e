#include "opencl/convert/tuned.hpp"

#include "opencl/otsu/levels.hpp"

namespace amasia::opencl {

ShapeSpaces otsu_shapes() { return {conversion_shapes("otsu")}; }

namespace {

auto list_finder(const ShapedKernel& shape, BatchSize size) {
  const Program program = shape.runtime().compile(
      {{"otsu/lists.cl"}, {}, shape.is_for_cpu() ? 1 : listing_threads(size.frame), shape.is_for_cpu()});
  return [=, kernel = program.kernel("find_by_lists")](const Surface& input, const Surface& levels) {
    kernel(program.groups(1, size.frames), input, levels, LocalBytes{listed_levels_bytes(size.frame)});
  };
}

template <class T>
Pipeline plan_otsu(Runtime& runtime, const Otsu& /*otsu*/, BatchOf<T> size, Workspace& workspace) {
  ShapedKernel shape(runtime, {"otsu", name_of(SampleType::of<T>()), size});
  const auto mask = converter<T, std::uint8_t, Surface>(shape);
  if (sizeof(T) == 2 && is_small_for_otsu(size, runtime.traits().local_bytes))
    return shape.described(listed_otsu_stages(size, workspace, list_finder(shape, size), mask));
  return shape.described(otsu_stages(runtime, Variant::tuned, size, workspace, level_finder<T>(runtime), mask));
}

}  // namespace

Implementations tuned_otsu() { return implement(plan_otsu<std::uint8_t>, plan_otsu<std::uint16_t>); }

}  // namespace amasia::opencl
