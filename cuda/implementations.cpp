#include "cuda/runtime/backend.hpp"
#include "cuda/sobel/sobel.hpp"
#include "cuda/srad/srad.hpp"

namespace amasia::cuda {

std::vector<Implementation> implementations() {
  return {
      implement(Variant::plain, plain_srad),
      implement(Variant::tuned, tuned_srad),
      implement(Variant::plain, plain_sobel),
      implement(Variant::tuned, tuned_sobel),
  };
}

}  // namespace amasia::cuda
