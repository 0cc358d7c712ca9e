#include <CL/cl.h>

#include <amasia/benchmark.hpp>
#include <amasia/opencl.hpp>
#include <amasia/sobel.hpp>
#include <array>

namespace {

constexpr const char* kSource = R"(
kernel void sobel(global const uchar* in, global uchar* out, long stride, long frame_stride) {
  const long x = get_global_id(0), y = get_global_id(1), at = get_global_id(2) * frame_stride + y * stride + x;
  int squares = 0;
  if (x > 0 && y > 0 && x + 1 < get_global_size(0) && y + 1 < get_global_size(1)) {
    global const uchar *above = in + at - stride, *here = in + at, *below = in + at + stride;
    const int gx = above[1] + 2 * here[1] + below[1] - above[-1] - 2 * here[-1] - below[-1];
    const int gy = below[-1] + 2 * below[0] + below[1] - above[-1] - 2 * above[0] - above[1];
    squares = gx * gx + gy * gy;
  }
  // OpenCL's root may be slightly off, and the half keeps that from crossing a whole number.
  out[at] = min(255, (int)sqrt(squares + 0.5f));
})";

void check(cl_int status) {
  if (status != CL_SUCCESS) throw amasia::DeviceError("OpenCL failed with status " + std::to_string(status));
}

std::shared_ptr<_cl_kernel> compile(cl_command_queue queue) {
  cl_context context = nullptr;
  check(clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), static_cast<void*>(&context), nullptr));
  const char* source = kSource;
  const std::shared_ptr<_cl_program> program(clCreateProgramWithSource(context, 1, &source, nullptr, nullptr),
                                             clReleaseProgram);
  check(clBuildProgram(program.get(), 0, nullptr, "", nullptr, nullptr));
  return {clCreateKernel(program.get(), "sobel", nullptr), clReleaseKernel};
}

auto prepare(const amasia::Device& device, const amasia::Sobel& /*parameters*/, amasia::BatchSize size) {
  cl_command_queue queue = amasia::opencl::queue(device);
  return [=, kernel = compile(queue)](amasia::Frames<const std::uint8_t> in, amasia::Frames<std::uint8_t> out) {
    // An input and an output of one size and type have the same strides.
    check(clSetKernelArg(kernel.get(), 0, sizeof(cl_mem), static_cast<void*>(&in.buffer)));
    check(clSetKernelArg(kernel.get(), 1, sizeof(cl_mem), static_cast<void*>(&out.buffer)));
    check(clSetKernelArg(kernel.get(), 2, sizeof(cl_long), &in.stride));
    check(clSetKernelArg(kernel.get(), 3, sizeof(cl_long), &in.frame_stride));
    const std::array items = {size.frame.cols, size.frame.rows, size.frames};
    check(clEnqueueNDRangeKernel(queue, kernel.get(), 3, nullptr, items.data(), nullptr, 0, nullptr, nullptr));
  };
}

}  // namespace

int main(int argc, char** argv) {
  return amasia::benchmark_main<amasia::Sobel>(argc, argv, amasia::opencl::backend, "mine", prepare);
}
