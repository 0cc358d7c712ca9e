#include "openmp/canny/canny.hpp"
#include "openmp/downsample/downsample.hpp"
#include "openmp/histeq/histeq.hpp"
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
      implement(Variant::plain, plain_histeq),
      implement(Variant::tuned, tuned_histeq),
      implement(Variant::plain, plain_histogram),
      implement(Variant::tuned, tuned_histogram),
      implement(Variant::plain, plain_downsample<std::uint8_t>),
      implement(Variant::tuned, tuned_downsample<std::uint8_t>),
      implement(Variant::plain, plain_downsample<float>),
      implement(Variant::tuned, tuned_downsample<float>),
      implement(Variant::plain, plain_canny),
      implement(Variant::tuned, tuned_canny),
      implement(Variant::plain, plain_canny_from_gradients),
      implement(Variant::tuned, tuned_canny_from_gradients),
  };
}

}  // namespace amasia::openmp
