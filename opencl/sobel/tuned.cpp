#include "core/knob.hpp"
#include "opencl/sobel/sobel.hpp"

namespace amasia::opencl {

Pipeline tuned_sobel(Runtime& runtime, const Sobel& /*sobel*/, Size size) {
  const int strip_rows = knob("R", runtime.traits().is_cpu ? 4 : 8);
  const Strips strips = cut_into_strips(size, 16, strip_rows);
  const KernelByAlignment sobel(runtime.compile({"sobel/tuned.cl"}, {{"STRIP_ROWS", strip_rows}}), "sobel");
  return {{"sobel",
           [=](const Operands& images) { sobel(line_of(strips.count, 128), images.input, images.output, strips); }}};
}

}  // namespace amasia::opencl
