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

cl::Buffer buffer_of(void* memory) { return cl::Buffer(static_cast<cl_mem>(memory), true); }

cl::array<std::size_t, 3> origin_of(const Surface& surface) {
  return {surface.offset % surface.pitch, surface.offset / surface.pitch, 0};
}

cl::array<std::size_t, 3> extent_of(const Surface& surface) { return {surface.row_bytes(), surface.size.rows, 1}; }

bool are_dense(const Surface& a, const Surface& b) { return a.pitch == a.row_bytes() && b.pitch == b.row_bytes(); }

bool takes_ptx(const cl::Device& device) {
  if (info_of<CL_PLATFORM_NAME>(cl::Platform(info_of<CL_DEVICE_PLATFORM>(device))) != "NVIDIA CUDA") return false;
  cl_uint generation = 0;
  check(device.getInfo(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, &generation), "describe a device");
  return generation >= 8;  // Ampere has every instruction that the kernels name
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
      compiler_(queue) {
  traits_ = {.is_cpu = info_of<CL_DEVICE_TYPE>(handles_->device) == CL_DEVICE_TYPE_CPU,
             .has_ptx = takes_ptx(handles_->device),
             .compute_units = static_cast<std::size_t>(info.compute_units),
             .local_bytes = info_of<CL_DEVICE_LOCAL_MEM_SIZE>(handles_->device)};
}

Runtime::~Runtime() { handles_->queue.finish(); }

cl_command_queue Runtime::queue() const { return handles_->queue.get(); }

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

WorkShape Runtime::choose_shape(const ShapeKey& key) {
  last_key_ = key;
  return tuning_.nearest(key).value_or(default_shape(key.kernel, traits_.is_cpu));
}

std::optional<ShapeChoices> Runtime::last_choices() const {
  if (!last_key_) return std::nullopt;
  const std::string& kernel = last_key_->kernel;
  return ShapeChoices{*last_key_,
                      {default_shape(kernel, traits_.is_cpu), default_shape(kernel, !traits_.is_cpu)},
                      find_space(kernel).allowed()};
}

std::string Runtime::dialect(bool for_cpu) const {
  if (for_cpu && !traits_.is_portable) return "OpenCL C with Clang's vectors";
  return traits_.has_ptx ? "OpenCL C with PTX" : "portable OpenCL C";
}

Program Runtime::compile(Source source) {
  const bool is_for_cpu = source.is_for_cpu.value_or(traits_.is_cpu);
  source.constants.insert(source.constants.end(), {{"IS_CPU", int{is_for_cpu}},
                                                   {"HAS_PTX", int{traits_.has_ptx && !is_for_cpu}},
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
  return {mapped, [buffer, queue = handles_->queue](void* address) { queue.enqueueUnmapMemObject(buffer, address); }};
}

void Runtime::upload_rows(const Surface& from, const Surface& to) {
  const cl::CommandQueue& queue = handles_->queue;
  check(are_dense(from, to)
            ? queue.enqueueWriteBuffer(buffer_of(to.memory), CL_FALSE, to.offset, to.pitch * to.size.rows, from.memory)
            : queue.enqueueWriteBufferRect(buffer_of(to.memory), CL_FALSE, origin_of(to), origin_of(from),
                                           extent_of(to), to.pitch, 0, from.pitch, 0, from.memory),
        "upload an image");
}

void Runtime::download_rows(const Surface& from, const Surface& to) {
  const cl::CommandQueue& queue = handles_->queue;
  check(are_dense(from, to)
            ? queue.enqueueReadBuffer(buffer_of(from.memory), CL_FALSE, from.offset, to.pitch * to.size.rows, to.memory)
            : queue.enqueueReadBufferRect(buffer_of(from.memory), CL_FALSE, origin_of(from), origin_of(to),
                                          extent_of(to), from.pitch, 0, to.pitch, 0, to.memory),
        "download an image");
}

void Runtime::fill(void* memory, std::uint8_t value, std::size_t bytes) {
  const cl::CommandQueue& queue = handles_->queue;
  check(bytes % 4 == 0 ? queue.enqueueFillBuffer(buffer_of(memory), cl_uint{value * 0x01010101U}, 0, bytes)
                       : queue.enqueueFillBuffer(buffer_of(memory), value, 0, bytes),
        "fill a buffer");
}

// A kernel, because CPU drivers run clEnqueueCopyBuffer on one core.
void Runtime::copy(void* from, void* to, std::size_t bytes) {
  const Program program = compile({{"runtime/bulk.cl"}});
  program.kernel("copy_blocks")(program.items(bytes / (traits_.is_cpu ? 64 : 16)), from, to);
}

void Runtime::read(void* memory, std::size_t bytes) {
  const Program program = compile({{"runtime/bulk.cl"}});
  program.kernel("read_words")(program.items(bytes / sizeof(cl_uint4)), memory);
}

std::vector<double> Runtime::time(std::span<const Work> regions) {
  std::vector<cl::Event> marks(regions.size() + 1);
  const auto mark = [&](std::size_t i) {
    check(handles_->queue.enqueueMarkerWithWaitList(nullptr, &marks[i]), "queue a marker");
  };
  mark(0);
  for (std::size_t i = 0; i < regions.size(); ++i) {
    regions[i]();
    mark(i + 1);
  }
  synchronize();

  const auto nanoseconds = [&](std::size_t i) {
    cl_ulong stamp = 0;
    check(marks[i].getProfilingInfo(CL_PROFILING_COMMAND_END, &stamp), "read a marker's time");
    return stamp;
  };
  std::vector<double> seconds;
  seconds.reserve(regions.size());
  for (std::size_t i = 0; i < regions.size(); ++i) {
    seconds.push_back(static_cast<double>(nanoseconds(i + 1) - nanoseconds(i)) / 1e9);
  }
  return seconds;
}

void Runtime::synchronize() { check(handles_->queue.finish(), "finish its work"); }

Facts Runtime::facts() const { return {{"compiler", info_of<CL_DEVICE_OPENCL_C_VERSION>(handles_->device)}}; }

}  // namespace amasia::opencl
