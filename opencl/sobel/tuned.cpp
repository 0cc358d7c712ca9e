#include <algorithm>

#include "amasia/sobel.hpp"
#include "opencl/runtime/packed_tiles.hpp"
#include "opencl/runtime/shaped_kernel.hpp"

namespace amasia::opencl {

ShapeSpaces sobel_shapes() {
  return {{"sobel",
           {"group=128 items=512 strip_rows=6", "group=8 strip_cols=8192"},
           {gpu_group(), {"strip_rows", {1, 2, 3, 4, 6, 8, 12}}, resident_items()},
           {cpu_group(), piece_cols()}}};
}

namespace {

std::vector<std::string_view> files_for(const ShapedKernel& shape, std::string_view gpu_kernel) {
  if (shape.is_for_cpu()) return {"sobel/cpu.cl"};
  if (shape.has_ptx()) return {"runtime/half_pairs.cl", "sobel/halves.cl", "sobel/border.cl", gpu_kernel};
  return {"sobel/floats.cl", "sobel/border.cl", gpu_kernel};
}

Strips strips_for(const ShapedKernel& shape, BatchSize size) {
  if (shape.is_for_cpu()) return cut_into_strips(size, shape["strip_cols"], 1);
  // Tall strips filter fewer rows twice, but would leave most of a GPU idle on a small image.
  const int rows = rows_for_one_wave(size, 16, shape.on_device("items"));
  return cut_into_strips(size, 16, rows <= 4 ? std::min({rows, 2, shape["strip_rows"]}) : shape["strip_rows"]);
}

Pipeline plan_sobel(Runtime& runtime, const Sobel& settings, BatchSize size, Workspace& workspace) {
  ShapedKernel shape(runtime, {"sobel", "", size});
  if (shape.finds_tiny(size, kTinyForSobel)) return shape.keyed(plain_pipeline(runtime, settings, size, workspace));
  const Strips strips = strips_for(shape, size);
  const auto programs = shape.compile_by_alignment({files_for(shape, "sobel/gpu.cl"), {{"STRIP_ROWS", strips.rows}}});
  const auto run = [strips, range = programs.aligned.items(strips.count),
                    sobel = kernels_of(programs, "sobel")](const Operands& images) {
    sobel.suiting(images.input(), images.output())(range, images.input(), images.output(), strips);
  };
  return shape.described({or_in_packed_tiles({"sobel", run}, shape, size, {16, 1, kPackedSobelRows},
                                             {files_for(shape, "sobel/packed.cl")})});
}

}  // namespace

Implementations tuned_sobel() { return implement(plan_sobel); }

}  // namespace amasia::opencl
