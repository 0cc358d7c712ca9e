#include "opencl/runtime/backend.hpp"

#include <fmt/format.h>

#include <CL/opencl.hpp>

#include "amasia/error.hpp"
#include "core/text/format.hpp"
#include "core/text/text.hpp"
#include "opencl/runtime/checked.hpp"
#include "opencl/runtime/shapes.hpp"

namespace amasia::opencl {
namespace {

bool takes_ptx(const cl::Device& device, cl_uint least_major = 8) {
  if (info_of<CL_PLATFORM_NAME>(cl::Platform(info_of<CL_DEVICE_PLATFORM>(device))) != "NVIDIA CUDA") return false;
  cl_uint generation = 0;
  check(device.getInfo(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, &generation), "describe a device");
  return generation >= least_major;  // Ampere has every instruction that the kernels name
}

}  // namespace

struct Runtime::Handles {
  cl::CommandQueue queue;
  cl::Device device = info_of<CL_QUEUE_DEVICE>(queue);
  cl::Context context = info_of<CL_QUEUE_CONTEXT>(queue);
};

Runtime::Runtime(const DeviceInfo& info, cl_command_queue queue)
    : amasia::Runtime(info, opencl::implementations()),
      handles_(std::make_unique<Handles>(cl::CommandQueue(queue, true))),
      queue_(std::make_unique<CommandQueue>(queue)),
      compiler_(queue) {
  // Mesa's llvmpipe runs work-items in lanes, as a GPU does, and would cut short the long loops of the code for CPUs.
  traits_ = {
      .is_cpu = info_of<CL_DEVICE_TYPE>(handles_->device) == CL_DEVICE_TYPE_CPU && !info.name.starts_with("llvmpipe"),
      .has_ptx = takes_ptx(handles_->device),
      .has_hopper_ptx = takes_ptx(handles_->device, 9),
      .compute_units = static_cast<std::size_t>(info.compute_units),
      .local_bytes = info_of<CL_DEVICE_LOCAL_MEM_SIZE>(handles_->device)};
}

Runtime::~Runtime() = default;

std::shared_ptr<DeviceQueue> Runtime::open_queue() const {
  const auto opened =
      create<cl::CommandQueue>("create a queue", handles_->context, handles_->device, cl_command_queue_properties{});
  return std::make_shared<CommandQueue>(opened.get());
}

void Runtime::configure(const KernelOptions& options) {
  TunedDevice tuning = options.tuning ? options.tuning->of(info().name) : TunedDevice{};
  for (const TunedShape& one : tuning.shapes) {
    try {
      const ShapeSpace& space = find_space(one.key.kernel);
      if (one.shape) space.check(*one.shape);
    } catch (const InputError& error) {
      throw InputError(
          fmt::format("in the tuning file's shape for {}, {}", abridged(one.key.kernel), abridged(error.what(), 400)));
    }
  }
  tuning_ = std::move(tuning);
  traits_.is_portable = options.portable;
  traits_.has_ptx = !options.portable && takes_ptx(handles_->device);
}

WorkShape Runtime::choose_shape(const ShapeKey& key) const {
  return tuning_.nearest(key).value_or(find_space(key.kernel).default_shape(traits_.is_cpu));
}

std::string Runtime::dialect(bool for_cpu) const {
  if (for_cpu && !traits_.is_portable) return "OpenCL C with Clang's vectors";
  return traits_.has_ptx ? "OpenCL C with PTX" : "portable OpenCL C";
}

Program Runtime::compile(Source source) {
  const bool is_for_cpu = source.is_for_cpu.value_or(traits_.is_cpu);
  source.is_for_cpu = is_for_cpu;
  source.constants.insert(source.constants.end(),
                          {{"IS_CPU", int{is_for_cpu}},
                           {"HAS_PTX", int{traits_.has_ptx && !is_for_cpu}},
                           {"HAS_HOPPER_PTX", int{traits_.has_ptx && traits_.has_hopper_ptx && !is_for_cpu}},
                           {"HAS_CLANG_VECTORS", int{is_for_cpu && !traits_.is_portable}}});
  if (is_for_cpu) {
    source.files.insert(source.files.begin(), {"runtime/images.cl", "runtime/vectors.cl"});
  } else {
    source.files.insert(source.files.begin(),
                        {"runtime/images.cl", "runtime/words.cl", "runtime/windows.cl", "runtime/stores.cl"});
  }
  return compiler_.compile(source);
}

ByAlignment<Program> Runtime::compile_by_alignment(Source source) {
  const auto form = [&](bool aligned) {
    Source own = source;
    own.constants.emplace_back("ALIGNED", int{aligned && !source.is_for_cpu.value_or(traits_.is_cpu)});
    return compile(own);
  };
  while (form(true).group() != form(false).group()) source.group = std::min(form(true).group(), form(false).group());
  return {form(true), form(false)};
}

Memory Runtime::allocate_memory(std::size_t bytes) {
  const std::size_t largest = info_of<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(handles_->device);
  const std::string action = describe_allocation(bytes);
  if (bytes > largest) {
    throw OutOfDeviceMemory(
        fmt::format("OpenCL could not {}: its limit for one buffer is {}", action, format_bytes(largest)));
  }
  const auto buffer = std::make_shared<cl::Buffer>(
      create<cl::Buffer>(action, handles_->context, cl_mem_flags{CL_MEM_READ_WRITE}, bytes, nullptr));
  // Drivers put off allocating until a buffer's first use, which would be inside a plan's run.
  check(handles_->queue.enqueueMigrateMemObjects({*buffer}, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED), action);
  return {buffer, buffer->get()};
}

Memory Runtime::allocate_pinned(std::size_t bytes) {
  const std::string action = fmt::format("pin {} of host memory", format_bytes(bytes));
  const auto buffer = create<cl::Buffer>(action, handles_->context,
                                         cl_mem_flags{CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR}, bytes, nullptr);
  cl_int status = CL_SUCCESS;
  void* mapped = handles_->queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, nullptr,
                                                  nullptr, &status);
  check(status, action);
  Memory memory(mapped,
                [buffer, queue = handles_->queue](void* address) { queue.enqueueUnmapMemObject(buffer, address); });
  std::erase_if(pinned_, [](const auto& one) { return one.first.expired(); });
  pinned_.emplace_back(memory, bytes);
  return memory;
}

bool Runtime::is_pinned(const std::byte* first, std::size_t bytes) const {
  return std::ranges::any_of(pinned_, [&](const auto& one) {
    const auto* start = static_cast<const std::byte*>(one.first.lock().get());
    return start != nullptr && start <= first && first + bytes <= start + one.second;
  });
}

Memory Runtime::part_of(void* memory, std::size_t offset, std::size_t bytes) const {
  const cl_buffer_region region{offset, bytes};
  cl_int status = CL_SUCCESS;
  cl_mem part = clCreateSubBuffer(static_cast<cl_mem>(memory), 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
  check(status, "divide a buffer");
  return {part, clReleaseMemObject};
}

std::size_t Runtime::alignment() const {
  return std::max<std::size_t>(amasia::Runtime::alignment(),
                               info_of<CL_DEVICE_MEM_BASE_ADDR_ALIGN>(handles_->device) / 8);
}

}  // namespace amasia::opencl
