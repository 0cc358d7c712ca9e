#include <amasia/error.hpp>
#include <amasia/openmp.hpp>
#include <amasia/plan.hpp>
#include <amasia/sobel.hpp>
#include <array>
#include <iostream>

#ifdef HAS_CUDA
#include <amasia/cuda.hpp>
#endif
#ifdef HAS_OPENCL
#include <amasia/opencl.hpp>
#endif

#if defined(CUDART_VERSION) || defined(CL_SUCCESS)
#error "the public headers must not need a backend's own"
#endif

namespace {

constexpr std::array<std::uint8_t, 9> kPixels = {1, 2, 3, 4, 5, 6, 7, 8, 9};
constexpr amasia::ImageView<const std::uint8_t> kInput{kPixels.data(), {3, 3}, 3};

bool works_in_place() {
  std::array<std::uint8_t, 9> out{};
  const amasia::Device cpu = amasia::openmp::open();
  amasia::Plan plan(cpu, kInput.size, amasia::Sobel{});
  plan.run(amasia::openmp::view(cpu, kInput),
           amasia::openmp::view(cpu, amasia::ImageView<std::uint8_t>{out.data(), kInput.size, 3}));
  return out[4] == 25;
}

bool works_or_has_no_device(amasia::Device (*open)(std::optional<int>)) {
  std::optional<amasia::Device> device;
  try {
    device = open({});
  } catch (const amasia::DeviceError& error) {
    std::cout << error.what() << '\n';
    return true;
  }
  amasia::DeviceImage<std::uint8_t> output(*device, kInput.size);
  const amasia::DeviceImage<std::uint8_t> input(*device, kInput);
  amasia::Plan plan(*device, kInput.size, amasia::Sobel{});
  plan.run(input, output);
  return output.download()(1, 1) == 25;
}

}  // namespace

int main() {
  bool works = works_in_place() && works_or_has_no_device(amasia::openmp::open);
#ifdef HAS_CUDA
  works = works && works_or_has_no_device(amasia::cuda::open);
#endif
#ifdef HAS_OPENCL
  works = works && works_or_has_no_device(amasia::opencl::open);
#endif
  return works ? 0 : 1;
}
