// What is particular to OpenCL: other people's contexts and buffers, and compiling at run time.

#ifdef AMASIA_HAS_OPENCL

#include "amasia/opencl.hpp"

#include <CL/opencl.hpp>
#include <algorithm>
#include <array>
#include <cstdlib>
#include <latch>
#include <thread>

#include "amasia/canny.hpp"
#include "amasia/convert.hpp"
#include "amasia/downsample.hpp"
#include "amasia/histeq.hpp"
#include "amasia/sobel.hpp"
#include "amasia/srad.hpp"
#include "opencl/runtime/backend.hpp"
#include "tests/kernels/devices.hpp"
#include "tests/support/errors.hpp"

namespace amasia::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr Size kSize{20, 32};

class OpenCl : public testing::Test {
 protected:
  void SetUp() override { has_device(opencl::devices); }
};

opencl::Runtime& runtime(const Device& device) { return runtime_of<opencl::Runtime>(device, "opencl"); }
cl::CommandQueue queue(const Device& device) { return cl::CommandQueue(opencl::queue(device), true); }

template <class Operation>
void run_on_buffers(const Device& device, const Operation& operation, cl_mem_flags in, cl_mem_flags out) {
  using Input = typename Operation::Input;
  using Output = OutputOf<Operation>;
  // On a GPU, one group counts a smaller frame, and only writes its histogram.
  constexpr Size kLarge{200, 320};
  const cl::Context context = queue(device).getInfo<CL_QUEUE_CONTEXT>();
  std::vector<Input> pixels(kLarge.pixels());
  const cl::Buffer input(context, in | CL_MEM_COPY_HOST_PTR, kLarge.pixels() * sizeof(Input), pixels.data());
  Plan<Operation> plan(device, kLarge, operation);
  const Size size = plan.output_size();
  const cl::Buffer output(context, out, size.pixels() * sizeof(Output));
  plan.run(opencl::view<Input>(device, input.get(), kLarge, kLarge.cols),
           opencl::view<Output>(device, output.get(), size, size.cols));
  device.synchronize();
}

TEST_F(OpenCl, BuffersMustAllowWhatTheKernelsDo) {
  const Device device = opencl::open();
  EXPECT_NO_THROW(run_on_buffers(device, Sobel{}, CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY));
  EXPECT_THAT([&] { run_on_buffers(device, Sobel{}, CL_MEM_WRITE_ONLY, CL_MEM_READ_WRITE); },
              refuses("the input's buffer is write-only"));
  EXPECT_THAT([&] { run_on_buffers(device, Sobel{}, CL_MEM_READ_WRITE, CL_MEM_READ_ONLY); }, refuses("read-only"));
  EXPECT_THAT([&] { run_on_buffers(device, Srad{}, CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY); }, refuses("reads it back"));
  EXPECT_THAT([&] { run_on_buffers(device, Histogram{}, CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY); },
              refuses("reads it back"));
}

TEST_F(OpenCl, ASecondPlanOfAKindCompilesNothing) {
  const Device device = opencl::open();
  const auto plan_all = [&](BatchSize size) {
    const auto plan = [&]<class Operation>(const Operation& operation) {
      for (const Variant variant : {Variant::plain, Variant::tuned}) Plan(device, size, operation, variant);
    };
    plan(Sobel{});
    plan(Histeq{});
    plan(Downsample<float>{});
    plan(Canny{});
    plan(Srad{});
    plan(Convert<std::uint8_t, float>{});
    return runtime(device).compiler().builds();
  };
  const std::size_t builds = plan_all({2, kSize});
  EXPECT_GT(builds, 0);
  EXPECT_EQ(plan_all({3, {19, 31}}), builds);
}

TEST_F(OpenCl, ProgramsAreBuiltForOneDeviceOfABorrowedContext) {
  const cl::Device first = queue(opencl::open()).getInfo<CL_QUEUE_DEVICE>();
  std::vector<cl::Device> devices;
  cl::Platform(first.getInfo<CL_DEVICE_PLATFORM>()).getDevices(CL_DEVICE_TYPE_ALL, &devices);
  if (devices.size() < 2) GTEST_SKIP() << "the platform has one device";
  const cl::CommandQueue lent(cl::Context(devices), devices.back());
  const Device device = opencl::on_queue(lent.get());
  const cl::Program program(runtime(device).compile({{"runtime/bulk.cl"}}).handle(), true);
  EXPECT_EQ(std::ranges::count_if(program.getInfo<CL_PROGRAM_BINARY_SIZES>(), std::identity{}), 1);
  EXPECT_NO_THROW(run_on_buffers(device, Sobel{}, CL_MEM_READ_ONLY, CL_MEM_READ_WRITE));
}

TEST_F(OpenCl, ErrorsGiveTheirName) {
  const Device device = opencl::open();
  const opencl::Program program = runtime(device).compile({{"runtime/bulk.cl"}});
  EXPECT_THAT([&] { static_cast<void>(program.kernel("absent")); },
              ThrowsMessage<DeviceError>(HasSubstr("CL_INVALID_KERNEL_NAME")));
}

[[noreturn]] void open_from_many_threads() {
  constexpr int kThreads = 8;
  std::latch start(kThreads);
  {
    std::array<std::jthread, kThreads> threads;
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        start.arrive_and_wait();
        try {
          opencl::open();
        } catch (const DeviceError& error) {
          if (!std::string_view(error.what()).starts_with("no OpenCL platform")) throw;
        }
      });
    }
  }
  std::_Exit(0);
}

// Only a process's first query sets the driver up, so each round is a new process.
TEST(OpenClStart, ThreadsMayOpenTheFirstDeviceAtOnce) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(open_from_many_threads(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace amasia::test

#endif
