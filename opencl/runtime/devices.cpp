#include <fmt/format.h>

#include <CL/opencl.hpp>
#include <algorithm>
#include <array>
#include <mutex>

#include "amasia/error.hpp"
#include "amasia/opencl.hpp"
#include "core/text/format.hpp"
#include "opencl/runtime/backend.hpp"
#include "opencl/runtime/checked.hpp"

namespace amasia::opencl {
namespace {

std::vector<cl::Device> all_devices() {
  // Some drivers set themselves up in the first query, and crash if two threads make it at once.
  static std::mutex first_query;
  const std::scoped_lock lock(first_query);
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

std::string uuid_of(const cl::Device& device) {
  std::array<cl_uchar, CL_UUID_SIZE_KHR> bytes{};
  const bool has_one =
      clGetDeviceInfo(device.get(), CL_DEVICE_UUID_KHR, bytes.size(), bytes.data(), nullptr) == CL_SUCCESS;
  return has_one && info_of<CL_DEVICE_TYPE>(device) != CL_DEVICE_TYPE_CPU ? format_uuid(bytes.data()) : "";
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
          .compute_units = static_cast<int>(info_of<CL_DEVICE_MAX_COMPUTE_UNITS>(device)),
          .uuid = uuid_of(device)};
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

Device on_queue(cl_command_queue queue) {
  if (queue == nullptr) throw InputError("the queue is null");
  const cl::CommandQueue lent(queue, true);
  if ((info_of<CL_QUEUE_PROPERTIES>(lent) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
    throw InputError("the queue must be in order");
  }
  const cl::Device device = info_of<CL_QUEUE_DEVICE>(lent);
  const std::vector<cl::Device> all = all_devices();
  const auto found = std::ranges::find(all, device.get(), &cl::Device::get);
  const int index = found == all.end() ? -1 : static_cast<int>(found - all.begin());  // a sub-device has none
  return Device(std::make_shared<Runtime>(describe(device, index), queue));
}

void configure(const Device& device, const KernelOptions& options) {
  runtime_of<Runtime>(device, "opencl").configure(options);
}

cl_command_queue queue(const Device& device) { return runtime_of<Runtime>(device, "opencl").queue().handle(); }

Surface detail::adopt(const Device& device, const Surface& surface) {
  Surface adopted = amasia::adopt(device, "opencl", surface);
  const cl::Buffer buffer(static_cast<cl_mem>(surface.memory), true);
  if (info_of<CL_MEM_CONTEXT>(buffer).get() != info_of<CL_QUEUE_CONTEXT>(cl::CommandQueue(queue(device), true)).get()) {
    throw InputError("the buffer belongs to another OpenCL context than the device");
  }
  const std::size_t holds = info_of<CL_MEM_SIZE>(buffer);
  const std::size_t needs = surface.offset + surface.span_bytes();
  if (needs > holds) throw InputError(fmt::format("the image needs {} bytes, but its buffer has {}", needs, holds));
  const cl_mem_flags flags = info_of<CL_MEM_FLAGS>(buffer);
  adopted.is_readable = (flags & CL_MEM_WRITE_ONLY) == 0;
  adopted.is_writable = (flags & CL_MEM_READ_ONLY) == 0;
  return adopted;
}

DeviceBuffer buffer(const Device& device, cl_mem own) {
  if (own == nullptr) throw InputError("the buffer is null");
  return adopt_bytes(device, own, info_of<CL_MEM_SIZE>(cl::Buffer(own, true)), detail::adopt);
}

}  // namespace amasia::opencl
