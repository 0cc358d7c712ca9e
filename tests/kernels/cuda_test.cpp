// What is particular to CUDA: a plan's run as a graph.

#ifdef AMASIA_HAS_CUDA

#include "amasia/cuda.hpp"

#include <cuda_runtime.h>

#include "harness/algorithms/sobel.hpp"
#include "tests/kernels/devices.hpp"
#include "tests/kernels/on_device.hpp"
#include "tests/support/errors.hpp"

namespace amasia::test {
namespace {

/// Captures what `work` queues, runs that twice, and returns the number of the graph's nodes.
std::size_t replay(const Device& device, const std::function<void()>& work) {
  cudaStream_t stream = cuda::stream(device);
  cudaGraph_t graph = nullptr;
  EXPECT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
  work();
  EXPECT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
  std::size_t nodes = 0;
  cudaGraphGetNodes(graph, nullptr, &nodes);
  cudaGraphExec_t ready = nullptr;
  EXPECT_EQ(cudaGraphInstantiate(&ready, graph), cudaSuccess);
  for (int round = 0; round < 2; ++round) EXPECT_EQ(cudaGraphLaunch(ready, stream), cudaSuccess);
  device.synchronize();
  cudaGraphExecDestroy(ready);
  cudaGraphDestroy(graph);
  return nodes;
}

/// Captures a tuned plan's run, checks what the graph computes, and returns the number of its nodes.
template <class Operation>
std::size_t launches(const Device& device, const Operation& operation, std::size_t frames) {
  using Input = typename Operation::Input;
  using Output = OutputOf<Operation>;
  const BatchSize size(frames, {40, 70});
  const Image<Input> frame = std::move(unlike_frames<Input>(size.frame, 1, 0).front());
  Plan<Operation> plan(device, size, operation);
  const DeviceImage<Input> input(device, BatchView<const Input>(frame.data(), size, size.frame.cols, 0));
  DeviceImage<Output> direct(device, plan.output_batch_size());
  DeviceImage<Output> replayed(device, plan.output_batch_size());
  run_on(plan, input, input, direct);
  const std::size_t nodes = replay(device, [&] { run_on(plan, input, input, replayed); });

  EXPECT_TRUE(samples_in(replayed) == samples_in(direct));
  return nodes;
}

TEST(GraphsDoNotGrowWithTheBatch, cuda) {
  if (!has_device(cuda::devices)) return;
  const Device device = cuda::open();
  const auto check = [&]<class Operation>(const Operation& operation) {
    SCOPED_TRACE(typeid(Operation).name());
    const std::size_t few = launches(device, operation, 2);
    EXPECT_GT(few, 0);
    EXPECT_LE(launches(device, operation, 3000), few);
  };
  for_each_operation(check);
  check(Downsample<std::uint8_t>{.factor = 8});
  check(Downsample<float>{.factor = 8});
}

TEST(AChainCanBeCaptured, cuda) {
  if (!has_device(cuda::devices)) return;
  const Device device = cuda::open();
  const Image<std::uint16_t> frame = generate_spots({700, 801}, 1);
  // They take three turns.
  const BatchSize size(200, frame.size());
  const DeviceImage<std::uint16_t> input(device,
                                         BatchView<const std::uint16_t>(frame.data(), size, size.frame.cols, 0));
  std::vector<Object> each = cells_reference({}, frame);
  for (const Variant variant : {Variant::plain, Variant::tuned}) {
    Plan plan(device, size, Cells{}, variant);
    DeviceTable<Object> table(device, size.frames * each.size());
    replay(device, [&] { plan.run(input, table); });
    EXPECT_TRUE(are_equal(table.download(), joined_objects(size.frames, [&](std::size_t) { return each; })));
  }
}

TEST(WhatWaitsIsRefusedAndTheCaptureGoesOn, cuda) {
  if (!has_device(cuda::devices)) return;
  const Device device = cuda::open();
  const Size size{40, 70};
  DeviceImage<std::uint8_t> input(device, generate_noise(size, 1));
  const DeviceImage<std::int16_t> gradient(device, size);
  DeviceImage<std::uint8_t> output(device, size);
  Plan<Canny> canny(device, size, {}, Variant::plain);
  Plan<CannyFromGradients> from_gradients(device, size, {}, Variant::plain);
  Plan<Sobel> sobel(device, size);
  const auto work = [&] {
    EXPECT_THAT([&] { canny.run(input, output); }, refuses("tuned"));
    EXPECT_THAT([&] { from_gradients.run(gradient, gradient, output); }, refuses("tuned"));
    EXPECT_THAT([&] { return input.download(); }, refuses("graph"));
    EXPECT_THAT([&] { device.synchronize(); }, refuses("graph"));
    sobel.run(input, output);
  };
  EXPECT_EQ(replay(device, work), 1);
  EXPECT_EQ(grid_of(output.download()), grid_of(sobel_reference(Sobel{}, generate_noise(size, 1))));
}

}  // namespace
}  // namespace amasia::test

#endif
