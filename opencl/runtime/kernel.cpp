#include "opencl/runtime/kernel.hpp"

#include <fmt/format.h>

#include "amasia/error.hpp"

namespace amasia::opencl {
namespace {

/// It matches Layout in images.cl.
struct Layout {
  cl_ulong offset;
  cl_uint stride;
  cl_int rows;
  cl_int cols;
  cl_int aligned;
};

}  // namespace

void check(cl_int status, std::string_view action) {
  if (status == CL_SUCCESS) return;
  if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY) {
    throw OutOfDeviceMemory(fmt::format("OpenCL could not {}: out of memory", action));
  }
  throw DeviceError(fmt::format("OpenCL could not {}: error {}", action, status));
}

bool is_aligned(const Surface& surface) {
  std::size_t bytes = 0;
  check(clGetMemObjectInfo(static_cast<cl_mem>(surface.memory), CL_MEM_SIZE, sizeof(bytes), &bytes, nullptr),
        "describe a buffer");
  const std::size_t last_row = surface.offset + (surface.size.rows - 1) * surface.pitch;
  return (surface.offset | surface.pitch) % 16 == 0 && last_row + round_up(surface.row_bytes(), 16) <= bytes;
}

void Kernel::set(cl_uint& index, const Surface& image) const {
  set(index, image.memory);
  set(index,
      Layout{image.offset / image.sample_bytes, static_cast<cl_uint>(image.pitch / image.sample_bytes),
             static_cast<cl_int>(image.size.rows), static_cast<cl_int>(image.size.cols), is_aligned(image) ? 1 : 0});
}

void Kernel::set_bytes(cl_uint& index, const void* value, std::size_t bytes) const {
  check(clSetKernelArg(kernel_.get(), index++, bytes, value), "set an argument");
}

void Kernel::enqueue(const Range& range) const {
  const std::array items = {round_up(range.items[0], range.group[0]), round_up(range.items[1], range.group[1])};
  check(
      clEnqueueNDRangeKernel(queue_, kernel_.get(), 2, nullptr, items.data(), range.group.data(), 0, nullptr, nullptr),
      "launch a kernel");
}

Kernel Program::kernel(const std::string& name) const {
  cl_int status = CL_SUCCESS;
  cl_kernel created = clCreateKernel(program_.get(), name.c_str(), &status);
  check(status, "create the kernel " + name);
  return {{created, clReleaseKernel}, queue_};
}

}  // namespace amasia::opencl
