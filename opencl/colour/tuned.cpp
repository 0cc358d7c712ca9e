#include "opencl/colour/source.hpp"
#include "opencl/runtime/shaped_kernel.hpp"

namespace amasia::opencl {

ShapeSpaces colour_shapes() {
  return {{"colour", {"group=128", "group=8 strip_cols=8192"}, {gpu_group()}, {cpu_group(), piece_cols()}}};
}

namespace {

struct Planner {
  template <class T>
  static Pipeline plan(Runtime& runtime, const ColourTask& task) {
    ShapedKernel shape(runtime, {"colour", "", task.pixels});
    const auto programs =
        shape.compile_by_alignment(colour_source<T>(task, shape.is_for_cpu() ? "colour/cpu.cl" : "colour/gpu.cl"));
    const bool is_shared = !shape.is_for_cpu() && task.kind == ColourTask::Kind::merge;
    const std::size_t items_in_strip = is_shared ? programs.aligned.pixels(task.pixels).group[0] : 1;
    const int cols = shape.is_for_cpu() ? shape["strip_cols"] : static_cast<int>(items_in_strip * 16 / sizeof(T));
    const Strips strips = cut_into_strips(task.pixels, cols, 1);
    const Range range = programs.aligned.items(checked_count(strips.count * items_in_strip));
    return shape.described({{task.name(), [=, kernels = kernels_of(programs, task.name())](const Operands& images) {
                               kernels.suiting(images.input(), images.output())(range, images.input(), images.output(),
                                                                                strips);
                             }}});
  }
};

}  // namespace

Implementations tuned_colour() { return ColourTasks<Runtime, Planner>::all(); }

}  // namespace amasia::opencl
