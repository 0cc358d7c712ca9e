// What is particular to CUDA: a plan's run as a graph.

#ifdef AMASIA_HAS_CUDA

#include "amasia/cuda.hpp"

#include <cuda_runtime.h>

#include "tests/kernels/batch_check.hpp"

namespace amasia::test {
namespace {

/// Captures a tuned plan's run, checks what the graph computes, and returns the number of its nodes.
template <class Operation>
std::size_t launches(const Device& device, const Operation& operation, std::size_t frames) {
  using Input = typename Operation::Input;
  using Output = typename Operation::Output;
  const BatchSize size(frames, {40, 70});
  const Image<Input> frame = std::move(unlike_frames<Input>(size.frame, 1, 0).front());
  Plan<Operation> plan(device, size, operation);
  const DeviceImage<Input> input(device, BatchView<const Input>(frame.data(), size, size.frame.cols, 0));
  DeviceImage<Output> direct(device, plan.output_batch_size());
  DeviceImage<Output> replayed(device, plan.output_batch_size());
  plan.run(input, direct);

  cudaStream_t stream = cuda::stream(device);
  cudaGraph_t graph = nullptr;
  EXPECT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
  plan.run(input, replayed);
  EXPECT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
  std::size_t nodes = 0;
  cudaGraphGetNodes(graph, nullptr, &nodes);
  cudaGraphExec_t ready = nullptr;
  EXPECT_EQ(cudaGraphInstantiate(&ready, graph), cudaSuccess);
  for (int replay = 0; replay < 2; ++replay) EXPECT_EQ(cudaGraphLaunch(ready, stream), cudaSuccess);

  const auto pixels_of = [&](const DeviceImage<Output>& image) {
    Batch<Output> batch(plan.output_batch_size());
    image.download(batch.view());
    return std::vector(batch.data(), batch.data() + batch.size().pixels());
  };
  EXPECT_TRUE(pixels_of(replayed) == pixels_of(direct));
  cudaGraphExecDestroy(ready);
  cudaGraphDestroy(graph);
  return nodes;
}

TEST(GraphsDoNotGrowWithTheBatch, cuda) {
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess) GTEST_SKIP() << "no device: no driver";
  const Device device = cuda::open();
  const auto check = [&]<class Operation>(const Operation& operation) {
    SCOPED_TRACE(typeid(Operation).name());
    const std::size_t few = launches(device, operation, 2);
    EXPECT_GT(few, 0);
    EXPECT_LE(launches(device, operation, 3000), few);
  };
  check(Sobel{});
  check(Histeq{});
  check(Downsample<std::uint8_t>{});
  check(Downsample<float>{.factor = 3});
  check(Canny{});
  check(Srad{.iterations = 3});
  check(Convert<std::uint8_t, float>{});
}

}  // namespace
}  // namespace amasia::test

#endif
