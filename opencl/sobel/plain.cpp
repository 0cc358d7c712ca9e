#include "amasia/sobel.hpp"
#include "opencl/runtime/backend.hpp"

namespace amasia::opencl {
namespace {

Pipeline plan_sobel(Runtime& runtime, const Sobel& /*sobel*/, Size size) {
  const Kernel sobel = runtime.compile({"sobel/plain.cl"}).kernel("sobel");
  return {{"sobel", [=](const Operands& images) { sobel(pixels_of(size), images.input, images.output); }}};
}

}  // namespace

Implementations plain_sobel() { return implement(plan_sobel); }

}  // namespace amasia::opencl
