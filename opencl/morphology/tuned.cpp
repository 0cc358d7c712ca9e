#include "core/planning/morphology_passes.hpp"
#include "opencl/runtime/samples.hpp"
#include "opencl/runtime/shaped_kernel.hpp"

namespace amasia::opencl {

ShapeSpaces morphology_shapes() {
  return {{"morphology",
           {"group=128", "strip_cols=1024"},
           {{"group", {64, 128, 256}}},
           {{"strip_cols", {256, 512, 1024, 2048}}}}};
}

namespace {

template <class T>
Pipeline in_pieces(ShapedKernel& shape, const Morphology& morphology, BatchOf<T> size, Workspace& workspace) {
  const Program program =
      shape.compile(with_type<T>({{"runtime/keys.cl", "morphology/cpu.cl"}, {{"STRIP_COLS", shape["strip_cols"]}}}));
  const Strips pieces = cut_into_strips(size, shape["strip_cols"], std::min(8, morphology.aperture));
  const auto run = [=, filter = program.kernel("filter")](MorphologyPass pass, const Surface& from,
                                                          const Surface& original, const Surface& to) {
    filter(program.items(pieces.count), from, original, to, pieces, pass);
  };
  return shape.described(in_passes(morphology, size, workspace, run));
}

template <class T>
Pipeline plan_morphology(Runtime& runtime, const Morphology& morphology, BatchOf<T> size, Workspace& workspace) {
  ShapedKernel shape(runtime, {"morphology", name_of(SampleType::of<T>()), size});
  if (shape.is_for_cpu()) return in_pieces(shape, morphology, size, workspace);
  const MorphologyCells plan(morphology, size);
  shape.limit_group(runtime.traits().local_bytes / MorphologyCells::room_bytes(sizeof(T)));
  const auto programs = shape.compile_by_alignment(
      with_type<T>({{"runtime/keys.cl", "morphology/gpu.cl"}, {{"SHARING", plan.sharing()}}}));
  const Program& program = programs.aligned;
  if (plan.reach == 0 || program.group() <= plan.helpers())
    return shape.keyed(plain_pipeline(runtime, morphology, size, workspace));

  std::optional<ImagePiece> coarse;
  if (plan.has_coarse_rows()) coarse = workspace.scratch_image<T>(MorphologyCells::coarse_size(size));
  const auto run = [=, coarsen = kernels_of(programs, "coarsen"), filter = kernels_of(programs, "filter")](
                       MorphologyPass pass, const Surface& from, const Surface& original, const Surface& to) {
    if (coarse) coarsen.suiting(from)(program.items(plan.cells.count), from, *coarse, plan.cells, pass);
    filter.suiting(from, original, to)(program.groups(plan.groups(program.group())), from,
                                       coarse ? coarse->surface() : Surface{}, original, to, plan.cells, pass);
  };
  return shape.described(in_passes(morphology, size, workspace, run));
}

}  // namespace

Implementations tuned_morphology() { return implement(AMASIA_FOR_ALL_LEVELS(plan_morphology)); }

}  // namespace amasia::opencl
