#include "amasia/sobel.hpp"
#include "opencl/runtime/backend.hpp"

namespace amasia::opencl {
namespace {

Pipeline plan_sobel(Runtime& runtime, const Sobel& /*sobel*/, BatchSize size) {
  const Program program = runtime.compile({{"sobel/plain.cl"}});
  return {{"sobel", [pixels = program.pixels(size), sobel = program.kernel("sobel")](const Operands& images) {
             sobel(pixels, images.input(), images.output());
           }}};
}

}  // namespace

Implementations plain_sobel() { return implement(plan_sobel); }

}  // namespace amasia::opencl
