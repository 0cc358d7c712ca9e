#include "opencl/runtime/kernel.hpp"

#include "opencl/runtime/layout.h"

namespace amasia::opencl {

bool is_aligned(const Surface& surface) {
  if ((surface.offset | surface.pitch | surface.frame_pitch) % 16 != 0) return false;
  if (surface.row_bytes() % 16 == 0) return true;
  std::size_t bytes = 0;
  check(clGetMemObjectInfo(static_cast<cl_mem>(surface.memory), CL_MEM_SIZE, sizeof(bytes), &bytes, nullptr),
        "describe a buffer");
  return surface.offset + round_up(surface.span_bytes(), 16) <= bytes;
}

void Kernel::set(cl_uint& index, const Surface& image) const {
  const auto samples = [&](std::size_t bytes) { return bytes / image.type.bytes; };
  set(index, image.memory);
  set(index, Layout{.offset = samples(image.offset),
                    .frame_stride = samples(image.frame_pitch),
                    .begin = samples(image.offset),
                    .end = samples(image.offset + image.span_bytes()),
                    .stride = static_cast<cl_uint>(samples(image.pitch)),
                    .rows = static_cast<cl_int>(image.size.rows),
                    .cols = static_cast<cl_int>(image.size.cols),
                    .aligned = is_aligned(image) ? 1 : 0});
}

void Kernel::set_bytes(cl_uint& index, const void* value, std::size_t bytes) const {
  check(clSetKernelArg(kernel_.get(), index++, bytes, value), "set an argument");
}

void Kernel::enqueue(const Range& range) const {
  const std::array items = {round_up(range.items[0], range.group[0]), round_up(range.items[1], range.group[1]),
                            range.items[2]};
  check(
      clEnqueueNDRangeKernel(queue_, kernel_.get(), 3, nullptr, items.data(), range.group.data(), 0, nullptr, nullptr),
      "launch a kernel");
}

Kernel Program::kernel(const std::string& name) const {
  cl_int status = CL_SUCCESS;
  cl_kernel created = clCreateKernel(program_.get(), name.c_str(), &status);
  check(status, "create the kernel " + name);
  return {{created, clReleaseKernel}, queue_};
}

}  // namespace amasia::opencl
