#include "harness/timing/ceiling.hpp"

#include <algorithm>
#include <array>

#include "core/arithmetic.hpp"
#include "core/host/stopwatch.hpp"
#include "harness/timing/statistics.hpp"

namespace amasia {
namespace {

constexpr std::size_t kMiB = std::size_t{1} << 20;

std::size_t affordable(std::size_t bytes, const DeviceInfo& device) {
  return round_up(std::min(bytes, device.memory_bytes / 8), kMiB);
}

// OpenCL drivers report a GPU's first-level caches in place of its last, so a GPU gets generous fixed sizes.
std::size_t copy_size(const DeviceInfo& device) {
  return affordable(device.is_gpu ? 1024 * kMiB : std::clamp(8 * device.cache_bytes, 256 * kMiB, 2048 * kMiB), device);
}

std::size_t eviction_size(const DeviceInfo& device) {
  return affordable(std::max(2 * device.cache_bytes, (device.is_gpu ? 256 : 64) * kMiB), device);
}

/// Untouched pages are all one page of zeros, which never leaves the cache.
Memory allocate_touched(Runtime& runtime, std::size_t bytes) {
  Memory memory = runtime.allocate(bytes);
  runtime.queue().fill(memory.get(), 0x5A, bytes);
  return memory;
}

}  // namespace

CopyCeiling::CopyCeiling(Timer& timer)
    : timer_(timer),
      bytes_(copy_size(timer.runtime().info())),
      from_(allocate_touched(timer.runtime(), bytes_)),
      to_(allocate_touched(timer.runtime(), bytes_)) {
  time_once();
}

double CopyCeiling::time_once() {
  const std::array<Work, 1> copy = {[&] { timer_.instruments().copy(from_.get(), to_.get(), bytes_); }};
  return timer_.by_one_clock([&] { return timer_.time(copy).front(); });
}

double CopyCeiling::bytes_per_second() {
  constexpr std::size_t kMostCopies = 9;
  constexpr double kPatienceSeconds = 1;  // an emulated GPU takes seconds for each
  Samples seconds;
  const Stopwatch clock;
  while (seconds.size() < (clock.elapsed() < kPatienceSeconds ? kMostCopies : kFewestSamples)) {
    seconds.push_back(time_once());
  }
  return bytes_moved() / median(seconds);
}

CacheEvictor::CacheEvictor(Instruments& instruments)
    : instruments_(instruments),
      bytes_(eviction_size(instruments.runtime().info())),
      buffer_(allocate_touched(instruments.runtime(), bytes_)) {}

}  // namespace amasia
