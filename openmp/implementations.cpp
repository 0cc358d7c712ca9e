#include "openmp/runtime/backend.hpp"
#include "openmp/sobel/sobel.hpp"
#include "openmp/srad/srad.hpp"

namespace amasia::openmp {

std::vector<Implementation> implementations() {
  return {
      implement(Variant::plain, plain_srad),
      implement(Variant::tuned, tuned_srad),
      implement(Variant::plain, plain_sobel),
      implement(Variant::tuned, tuned_sobel),
  };
}

}  // namespace amasia::openmp
