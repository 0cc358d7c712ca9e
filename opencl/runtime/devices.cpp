#include <fmt/core.h>

#include <CL/opencl.hpp>

#include "amasia/error.hpp"
#include "amasia/opencl.hpp"
#include "opencl/runtime/backend.hpp"
#include "opencl/runtime/checked.hpp"

namespace amasia::opencl {
namespace {

std::vector<cl::Device> all_devices() {
  std::vector<cl::Platform> platforms;
  const cl_int status = cl::Platform::get(&platforms);
  constexpr cl_int kNoPlatform = -1001;  // CL_PLATFORM_NOT_FOUND_KHR
  if (status != kNoPlatform) check(status, "list its platforms");
  if (platforms.empty()) throw DeviceError("no OpenCL platform is installed");

  std::vector<cl::Device> all;
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> found;
    // A platform whose hardware or driver is absent must not hide the others.
    if (platform.getDevices(CL_DEVICE_TYPE_ALL, &found) == CL_SUCCESS)
      all.insert(all.end(), found.begin(), found.end());
  }
  if (all.empty()) throw DeviceError("the installed OpenCL platforms have no device");
  return all;
}

DeviceInfo describe(const cl::Device& device, int index) {
  const cl::Platform platform(info_of<CL_DEVICE_PLATFORM>(device));
  return {.backend = "opencl",
          .index = index,
          .name = info_of<CL_DEVICE_NAME>(device),
          .driver = fmt::format("{} {}", info_of<CL_PLATFORM_NAME>(platform), info_of<CL_DRIVER_VERSION>(device)),
          .is_gpu = (info_of<CL_DEVICE_TYPE>(device) & CL_DEVICE_TYPE_GPU) != 0,
          .memory_bytes = info_of<CL_DEVICE_GLOBAL_MEM_SIZE>(device),
          .cache_bytes = info_of<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>(device),
          .compute_units = static_cast<int>(info_of<CL_DEVICE_MAX_COMPUTE_UNITS>(device))};
}

}  // namespace

std::vector<DeviceInfo> devices() {
  std::vector<DeviceInfo> all;
  for (const cl::Device& device : all_devices()) all.push_back(describe(device, static_cast<int>(all.size())));
  return all;
}

Device open(std::optional<int> index) {
  const DeviceInfo info = choose_device(devices(), index);
  const cl::Device device = all_devices().at(static_cast<std::size_t>(info.index));
  const auto context = create<cl::Context>("create a context", device, nullptr, nullptr, nullptr);
  const auto queue = create<cl::CommandQueue>("create a queue", context, device,
                                              cl_command_queue_properties{CL_QUEUE_PROFILING_ENABLE});
  return Device(std::make_shared<Runtime>(info, queue.get()));
}

cl_command_queue queue(const Device& device) { return runtime_of<Runtime>(device, "opencl").queue(); }

Surface detail::adopt(const Device& device, const Surface& surface) {
  const Surface adopted = amasia::adopt(device, "opencl", surface);
  const std::size_t holds = info_of<CL_MEM_SIZE>(cl::Buffer(static_cast<cl_mem>(surface.memory), true));
  const std::size_t needs = surface.offset + (surface.size.rows - 1) * surface.pitch + surface.row_bytes();
  if (needs > holds) throw InputError(fmt::format("the image needs {} bytes, but its buffer has {}", needs, holds));
  return adopted;
}

Backend backend() {
  return {"opencl", devices, [](std::optional<int> index, std::optional<int> /*threads*/) { return open(index); }};
}

}  // namespace amasia::opencl
