#include "cuda/runtime/backend.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "amasia/cuda.hpp"
#include "amasia/error.hpp"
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

/// Kernels whose blocks wait for each other must not count on more multiprocessors than the stream has.
DeviceInfo as_seen_from(cudaStream_t stream, DeviceInfo info) {
  check(select_device(info.index), "select the device");
  info.compute_units = green_multiprocessors(stream).value_or(info.compute_units);
  return info;
}

}  // namespace

Runtime::Runtime(const DeviceInfo& info, std::optional<cudaStream_t> lent)
    : amasia::Runtime(as_seen_from(lent.value_or(nullptr), info), cuda::implementations()),
      queue_(lent ? std::make_unique<StreamQueue>(info.index, *lent)
                  : std::make_unique<StreamQueue>(info.index, true)) {}

std::shared_ptr<DeviceQueue> Runtime::open_queue() const { return std::make_shared<StreamQueue>(info().index, false); }

DeviceQueue& Runtime::queue_for_set_up() {
  if (!set_up_) set_up_ = open_queue();
  return *set_up_;
}

Memory Runtime::allocate_memory(std::size_t bytes) {
  make_current();
  void* memory = nullptr;
  const cudaError_t status = cudaMalloc(&memory, bytes);
  if (status != cudaSuccess) check(status, describe_allocation(bytes).c_str());
  return owned_on(info().index, memory, cudaFree);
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

bool Runtime::is_pinned(const std::byte* first, std::size_t bytes) const {
  make_current();
  return std::ranges::all_of(std::array{first, first + bytes - 1}, [](const std::byte* address) {
    cudaPointerAttributes memory{};
    check(cudaPointerGetAttributes(&memory, address), "describe a pointer");
    return memory.type == cudaMemoryTypeHost;
  });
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

DeviceBuffer buffer(const Device& device, void* device_memory, std::size_t bytes) {
  return adopt_bytes(device, device_memory, bytes, detail::adopt);
}

}  // namespace amasia::cuda
