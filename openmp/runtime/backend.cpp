#include "openmp/runtime/backend.hpp"

#include <fmt/format.h>

#include "amasia/error.hpp"
#include "amasia/openmp.hpp"
#include "core/host/host_memory.hpp"
#include "core/host/processor.hpp"
#include "openmp/runtime/bulk.hpp"
#include "openmp/runtime/forks.hpp"
#include "openmp/runtime/runs.hpp"

namespace amasia::openmp {
namespace {

/// Starts the threads. OpenMP's settings, or a parallel region around this call, may allow fewer than are wanted.
int threads_that_run(int wanted) {
  int started = 1;
#pragma omp parallel num_threads(std::min(wanted, omp_get_thread_limit()))
  if (omp_get_thread_num() == 0) started = omp_get_num_threads();
  return started;
}

// This does not wait for open(), since another library may use the same OpenMP first.
[[maybe_unused]] const bool kSurvivesForks = (end_threads_before_forks(), true);

int default_threads() {
  if (omp_get_active_level() >= omp_get_max_active_levels()) return 1;
  return std::min({omp_get_max_threads(), omp_get_thread_limit(), kMostThreads});
}

}  // namespace

Runtime::Runtime(const DeviceInfo& info)
    : amasia::Runtime(info, openmp::implementations()), queue_(std::make_unique<HostQueue>(team())) {}

bool Runtime::should_stream(std::size_t bytes) const {
  constexpr std::size_t kShareOfCache = std::size_t{2} << 20;
  return bytes > kShareOfCache * team().size();
}

Memory Runtime::allocate_memory(std::size_t bytes) {
  try {
    // Large buffers start on huge pages. With equal offsets in them, a CPU takes a load from one image to depend on the
    // store just made to another, so each starts a different number of pages and cache lines in.
    constexpr std::size_t kStagger = 17 * kPage + 17 * 64;
    const std::size_t skip = bytes >= 16 * kStagger ? large_buffers_++ % 8 * kStagger : 0;
    amasia::detail::HostMemory memory = amasia::detail::allocate_host_memory(skip + bytes);
    std::byte* const start = static_cast<std::byte*>(memory.get()) + skip;
    return {Memory(std::move(memory)), start};
  } catch (const OutOfHostMemory& error) {
    throw OutOfDeviceMemory(error.what());
  }
}

Implementations vectorized(Implementations all) {
  for (Implementation& one : all) {
    one.build = [build = one.build](amasia::Runtime& runtime, const std::any& operation, BatchSize input,
                                    Workspace& workspace) {
      Pipeline pipeline = build(runtime, operation, input, workspace);
      if (pipeline.path.empty()) pipeline.path = vector_target() + " vectors";
      return pipeline;
    };
  }
  return all;
}

std::vector<DeviceInfo> devices() {
  // Reading these takes longer than a small image's kernel. They are never destroyed, since a thread may outlive
  // main().
  static const DeviceInfo& hardware = *new DeviceInfo{.backend = "openmp",
                                                      .name = cpu_name(),
                                                      .driver = fmt::format("OpenMP {}", _OPENMP),
                                                      .memory_bytes = host_memory_bytes(),
                                                      .cache_bytes = cpu_cache_bytes()};
  DeviceInfo info = hardware;
  info.compute_units = omp_get_num_procs();
  info.threads = default_threads();
  return {info};
}

Device open(std::optional<int> threads) {
  DeviceInfo info = devices().front();
  if (threads && (*threads < 1 || *threads > kMostThreads)) {
    throw InputError(fmt::format("threads must be from 1 to {}, not {}", kMostThreads, *threads));
  }
  info.threads = threads_that_run(threads.value_or(info.threads));
  return Device(std::make_shared<Runtime>(info));
}

Surface detail::adopt(const Device& device, const Surface& surface) { return amasia::adopt(device, "openmp", surface); }

DeviceBuffer buffer(const Device& device, void* memory, std::size_t bytes) {
  return adopt_bytes(device, memory, bytes, detail::adopt);
}

}  // namespace amasia::openmp
