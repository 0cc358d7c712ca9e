// Plans on the caller's own memory, stream or queue.

#include <array>

#include "amasia/openmp.hpp"
#include "amasia/plan.hpp"
#include "amasia/sobel.hpp"
#include "tests/kernels/devices.hpp"
#include "tests/support/errors.hpp"

#ifdef AMASIA_HAS_CUDA
#include <cuda_runtime.h>

#include "amasia/cuda.hpp"
#endif
#ifdef AMASIA_HAS_OPENCL
#include <CL/opencl.hpp>

#include "amasia/opencl.hpp"
#endif

namespace amasia::test {
namespace {

// An input and an output side by side, with a column between them that neither owns.
using Pixels = std::array<std::uint8_t, 21>;
constexpr Size kEachImage{3, 3};
constexpr std::size_t kStride = 7;
constexpr std::size_t kOutput = 4;
constexpr Pixels kBefore = {1, 2, 3, 9, 9, 9, 9, 4, 5, 6, 9, 9, 9, 9, 7, 8, 9, 9, 9, 9, 9};
constexpr Pixels kAfter = {1, 2, 3, 9, 0, 0, 0, 4, 5, 6, 9, 0, 25, 0, 7, 8, 9, 9, 0, 0, 0};

ImageView<std::uint8_t> image_at(void* first, std::size_t offset = 0) {
  return {static_cast<std::uint8_t*>(first) + offset, kEachImage, kStride};
}

TEST(OwnMemory, openmp) {
  Pixels pixels = kBefore;
  const Device device = openmp::open();
  Plan<Sobel>(device, kEachImage)
      .run(openmp::view(device, image_at(pixels.data())), openmp::view(device, image_at(pixels.data(), kOutput)));
  EXPECT_EQ(pixels, kAfter);
  EXPECT_THAT([&] { openmp::view(device, ImageView<std::uint8_t>{pixels.data(), kEachImage, 2}); }, refuses("stride"));
}

#ifdef AMASIA_HAS_CUDA
TEST(OwnMemory, cuda) {
  if (!has_device(cuda::devices)) return;
  cudaStream_t stream = nullptr;
  ASSERT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
  void* memory = nullptr;
  ASSERT_EQ(cudaMalloc(&memory, kBefore.size()), cudaSuccess);
  Pixels pixels = kBefore;
  {
    const Device device = cuda::on_stream(stream);
    EXPECT_EQ(cuda::stream(device), stream);
    Plan<Sobel> plan(device, kEachImage);
    cudaMemcpyAsync(memory, pixels.data(), pixels.size(), cudaMemcpyDefault, stream);
    plan.run(cuda::view(device, image_at(memory)), cuda::view(device, image_at(memory, kOutput)));
    cudaMemcpyAsync(pixels.data(), memory, pixels.size(), cudaMemcpyDefault, stream);
    EXPECT_THAT([&] { cuda::view(openmp::open(), image_at(memory)); }, refuses("needs a device of cuda"));
    int reads_host_memory = 0;
    cudaDeviceGetAttribute(&reads_host_memory, cudaDevAttrPageableMemoryAccess, 0);
    if (reads_host_memory == 0) {
      EXPECT_THAT([&] { cuda::view(device, image_at(pixels.data())); }, refuses("in host memory"));
    }
  }
  EXPECT_EQ(cudaStreamSynchronize(stream), cudaSuccess) << "the stream is still the caller's";
  EXPECT_EQ(pixels, kAfter);
  cudaFree(memory);
  cudaStreamDestroy(stream);
}
#endif

#ifdef AMASIA_HAS_OPENCL
TEST(OwnMemory, opencl) {
  if (!has_device(opencl::devices)) return;
  const Device other = opencl::open();
  const cl::Device hardware = cl::CommandQueue(opencl::queue(other), true).getInfo<CL_QUEUE_DEVICE>();
  const cl::Context context(hardware);
  const cl::CommandQueue queue(context, hardware);
  Pixels pixels = kBefore;
  const cl::Buffer buffer(context, CL_MEM_COPY_HOST_PTR, pixels.size(), pixels.data());
  const auto view = [&](const Device& device, std::size_t offset) {
    return opencl::view<std::uint8_t>(device, buffer.get(), kEachImage, kStride, offset);
  };

  const Device device = opencl::on_queue(queue.get());
  EXPECT_EQ(device.info().index, other.info().index);
  Plan<Sobel> plan(device, kEachImage);
  plan.run(view(device, 0), view(device, kOutput));
  queue.enqueueReadBuffer(buffer, CL_TRUE, 0, pixels.size(), pixels.data());
  EXPECT_EQ(pixels, kAfter);
  EXPECT_THAT([&] { view(device, kOutput + 1); }, refuses("its buffer has 21"));
  EXPECT_THAT([&] { view(other, 0); }, refuses("another OpenCL context"));
  const cl::CommandQueue unordered(context, hardware, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  if (unordered.get() != nullptr) {
    EXPECT_THAT([&] { opencl::on_queue(unordered.get()); }, refuses("in order"));
  }
}
#endif

}  // namespace
}  // namespace amasia::test
