#include "opencl/runtime/backend.hpp"
#include "opencl/sobel/sobel.hpp"
#include "opencl/srad/srad.hpp"

namespace amasia::opencl {

std::vector<Implementation> implementations() {
  return {
      implement(Variant::plain, plain_srad),
      implement(Variant::tuned, tuned_srad),
      implement(Variant::plain, plain_sobel),
      implement(Variant::tuned, tuned_sobel),
  };
}

}  // namespace amasia::opencl
