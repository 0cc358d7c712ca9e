#include "cuda/runtime/backend.hpp"

#include <fmt/format.h>

#include "amasia/cuda.hpp"
#include "amasia/error.hpp"
#include "build_info.hpp"
#include "core/arithmetic.hpp"
#include "core/host/parallel_rows.hpp"
#include "core/text/format.hpp"
#include "cuda/runtime/check.hpp"
#include "cuda/runtime/driver.hpp"

namespace amasia::cuda {

void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // or the caller's own next check would report it again
  const std::string message = fmt::format("CUDA could not {}: {}", action, cudaGetErrorString(status));
  if (status == cudaErrorMemoryAllocation) throw OutOfDeviceMemory(message);
  throw DeviceError(message);
}

namespace {

/// Any thread may let go of it, whatever its current device.
template <class T>
std::shared_ptr<T> owned_on(int device, T* handle, cudaError_t (*release)(T*)) {
  return {handle, [=](T* own) {
            const DeviceScope scope(device);
            release(own);
          }};
}

std::shared_ptr<CUevent_st> create_event(int device) {
  cudaEvent_t created = nullptr;
  check(cudaEventCreate(&created), "create an event");
  return owned_on(device, created, cudaEventDestroy);
}

std::shared_ptr<CUstream_st> create_stream(int device, unsigned flags) {
  cudaStream_t created = nullptr;
  check(cudaStreamCreateWithFlags(&created, flags), "create a stream");
  return owned_on(device, created, cudaStreamDestroy);
}

/// Kernels whose blocks wait for each other must not count on more multiprocessors than the stream has.
DeviceInfo as_seen_from(cudaStream_t stream, DeviceInfo info) {
  check(select_device(info.index), "select the device");
  info.compute_units = green_multiprocessors(stream).value_or(info.compute_units);
  return info;
}

}  // namespace

Runtime::Runtime(const DeviceInfo& info, std::optional<cudaStream_t> lent)
    : amasia::Runtime(as_seen_from(lent.value_or(nullptr), info), cuda::implementations()) {
  if (!lent) {
    stream_ = create_stream(info.index, cudaStreamDefault);
    return;
  }
  stream_.reset(*lent, [](cudaStream_t) {});
  // An event can be recorded only on a stream of its own device.
  if (cudaEventRecord(create_event(info.index).get(), *lent) == cudaSuccess) return;
  throw InputError(
      fmt::format("the stream is not one of CUDA device {}: {}", info.index, cudaGetErrorString(cudaGetLastError())));
}

void Runtime::make_current() const { check(select_device(info().index), "select the device"); }

void Runtime::refuse_capture(std::string_view cause) const {
  cudaStreamCaptureStatus status{};
  check(cudaStreamIsCapturing(stream(), &status), "describe the stream");
  if (status != cudaStreamCaptureStatusNone) throw InputError(fmt::format("a CUDA graph cannot capture {}", cause));
}

cudaStream_t Runtime::stream() const {
  make_current();
  return stream_.get();
}

Memory Runtime::allocate_memory(std::size_t bytes) {
  make_current();
  void* memory = nullptr;
  const cudaError_t status = cudaMalloc(&memory, bytes);
  if (status != cudaSuccess) check(status, describe_allocation(bytes).c_str());
  return owned_on(info().index, memory, cudaFree);
}

Memory Runtime::upload_constants(std::span<const std::byte> bytes) {
  Memory memory = allocate(bytes.size());
  const auto aside = create_stream(info().index, cudaStreamNonBlocking);
  check(cudaMemcpyAsync(memory.get(), bytes.data(), bytes.size(), cudaMemcpyDefault, aside.get()), "upload constants");
  check(cudaStreamSynchronize(aside.get()), "upload constants");
  return memory;
}

Memory Runtime::allocate_pinned(std::size_t bytes) {
  make_current();
  // cudaMallocHost() takes several times as long, since one thread fetches its small pages.
  constexpr std::size_t kPage = 4096;
  constexpr std::size_t kHugePage = std::size_t{2} << 20;  // so that no other allocation shares a page
  const Memory pages = amasia::detail::allocate_host_memory(round_up(bytes, kHugePage));
  for_each_piece(bytes, kPage, [&](std::size_t first, std::size_t) { static_cast<char*>(pages.get())[first] = 0; });
  check(cudaHostRegister(pages.get(), bytes, cudaHostRegisterDefault),
        fmt::format("pin {} of host memory", format_bytes(bytes)).c_str());
  return {pages.get(), [pages, device = info().index](void* address) {
            const DeviceScope scope(device);
            cudaHostUnregister(address);
          }};
}

// Addresses tell CUDA the direction.
void Runtime::upload_rows(const Surface& from, const Surface& to) {
  refuse_capture("a transfer, which waits for the device");
  const void* source = view_of<const std::byte>(from).data;
  void* target = view_of<std::byte>(to).data;
  const std::size_t width = from.row_bytes();
  const std::size_t rows = from.size.rows;
  check(from.pitch == width && to.pitch == width
            ? cudaMemcpyAsync(target, source, width * rows, cudaMemcpyDefault, stream())
            : cudaMemcpy2DAsync(target, to.pitch, source, from.pitch, width, rows, cudaMemcpyDefault, stream()),
        "transfer an image");
}

void Runtime::fill(void* memory, std::uint8_t value, std::size_t bytes) {
  check(cudaMemsetAsync(memory, value, bytes, stream()), "fill memory");
}

void Runtime::copy(void* from, void* to, std::size_t bytes) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream()), "copy memory");
}

std::vector<double> Runtime::time(std::span<const Work> regions) {
  cudaStream_t queue = stream();
  while (marks_.size() <= regions.size()) marks_.push_back(create_event(info().index));
  check(cudaEventRecord(marks_[0].get(), queue), "record an event");
  for (std::size_t i = 0; i < regions.size(); ++i) {
    regions[i]();
    check(cudaEventRecord(marks_[i + 1].get(), queue), "record an event");
  }
  synchronize();

  std::vector<double> seconds;
  seconds.reserve(regions.size());
  for (std::size_t i = 0; i < regions.size(); ++i) {
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, marks_[i].get(), marks_[i + 1].get()), "read an event");
    seconds.push_back(milliseconds / 1e3);
  }
  return seconds;
}

void Runtime::synchronize() {
  refuse_capture("a wait for the device");
  check(cudaStreamSynchronize(stream()), "finish its work");
}

Facts Runtime::facts() const {
  return {{"compiler", std::string(build::kCudaCompiler)}, {"compiler_flags", std::string(build::kCudaFlags)}};
}

std::vector<DeviceInfo> devices() {
  int driver = 0;
  check(cudaDriverGetVersion(&driver), "read the driver's version");
  if (driver == 0) throw DeviceError("no NVIDIA driver is installed");
  int count = 0;
  check(cudaGetDeviceCount(&count), "find a device");

  std::vector<DeviceInfo> all;
  for (int index = 0; index < count; ++index) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, index), "describe a device");
    all.push_back({.backend = "cuda",
                   .index = index,
                   .name = properties.name,
                   .driver = fmt::format("CUDA {}.{}, sm_{}{}", driver / 1000, driver % 1000 / 10, properties.major,
                                         properties.minor),
                   .is_gpu = true,
                   .memory_bytes = properties.totalGlobalMem,
                   .cache_bytes = static_cast<std::size_t>(properties.l2CacheSize),
                   .compute_units = properties.multiProcessorCount,
                   .uuid = uuid_of(index)});
  }
  return all;
}

Device open(std::optional<int> index) { return Device(std::make_shared<Runtime>(choose_device(devices(), index))); }

Device on_stream(cudaStream_t stream, std::optional<int> index) {
  const std::vector<DeviceInfo> all = devices();
  if (!index) check(cudaGetDevice(&index.emplace()), "find the current device");
  return Device(std::make_shared<Runtime>(choose_device(all, index), stream));
}

cudaStream_t stream(const Device& device) { return runtime_of<Runtime>(device, "cuda").stream(); }

Surface detail::adopt(const Device& device, const Surface& surface) {
  const Surface adopted = amasia::adopt(device, "cuda", surface);
  const int index = device.info().index;
  cudaPointerAttributes memory{};
  check(cudaPointerGetAttributes(&memory, surface.memory), "describe a pointer");
  if (memory.type == cudaMemoryTypeDevice && memory.device != index) {
    throw InputError(fmt::format("the pixels are on CUDA device {}, not on device {}", memory.device, index));
  }
  int reads_host_memory = 0;
  check(cudaDeviceGetAttribute(&reads_host_memory, cudaDevAttrPageableMemoryAccess, index), "describe a device");
  if (memory.type == cudaMemoryTypeUnregistered && reads_host_memory == 0) {
    throw InputError("the pixels are in host memory, which this CUDA device cannot reach");
  }
  return adopted;
}

Backend backend() {
  return {"cuda", devices, implementations,
          [](std::optional<int> index, std::optional<int> /*threads*/) { return open(index); }};
}

}  // namespace amasia::cuda
