#include "opencl/sobel/sobel.hpp"

namespace amasia::opencl {

Pipeline plain_sobel(Runtime& runtime, const Sobel& /*sobel*/, Size size) {
  const Kernel sobel = runtime.compile({"sobel/plain.cl"}).kernel("sobel");
  return {{"sobel", [=](const Operands& images) { sobel(pixels_of(size), images.input, images.output); }}};
}

}  // namespace amasia::opencl
