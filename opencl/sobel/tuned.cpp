#include "amasia/sobel.hpp"
#include "opencl/runtime/backend.hpp"

namespace amasia::opencl {
namespace {

std::vector<std::string_view> files_for(const Traits& device) {
  if (device.is_cpu) return {"sobel/cpu.cl"};
  if (device.has_ptx) return {"runtime/half_pairs.cl", "sobel/halves.cl", "sobel/gpu.cl"};
  return {"sobel/floats.cl", "sobel/gpu.cl"};
}

Pipeline plan_sobel(Runtime& runtime, const Sobel& /*sobel*/, BatchSize size) {
  const bool is_cpu = runtime.traits().is_cpu;
  // Tall strips filter fewer rows twice, but would leave most of a GPU idle on a small image.
  const int strip_rows = rows_for_one_wave(size, 16, 512 * runtime.traits().compute_units) <= 4 ? 2 : 6;
  const Strips strips = is_cpu ? row_pieces(size) : cut_into_strips(size, 16, strip_rows);
  const auto programs = runtime.compile_by_alignment(
      {files_for(runtime.traits()), {{"STRIP_ROWS", strips.rows}}, group_size(runtime.traits())});
  return {{"sobel", [strips, range = programs.aligned.items(strips.count),
                     sobel = kernels_of(programs, "sobel")](const Operands& images) {
             sobel.suiting(images.input, images.output)(range, images.input, images.output, strips);
           }}};
}

}  // namespace

Implementations tuned_sobel() { return implement(plan_sobel); }

}  // namespace amasia::opencl
