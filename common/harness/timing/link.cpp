#include "harness/timing/link.hpp"

#include <cstring>

#include "core/host/stopwatch.hpp"
#include "harness/timing/statistics.hpp"

namespace amasia {

Link measure_link(Runtime& runtime) {
  constexpr Size kSize{4096, 8192};  // takes a hundred times the latency
  const OwnedSurface device = runtime.allocate_image(kSize, SampleType::u8, Packing::packed);
  const Memory pinned = runtime.allocate_pinned(kSize.pixels());
  std::memset(pinned.get(), 0x5A, kSize.pixels());
  const Surface host = detail::surface_in(pinned.get(), 0, SampleType::u8, kSize, kSize.cols, 0);

  const auto median_seconds = [&](std::size_t count, const Work& work) {
    Samples seconds;
    for (Stopwatch clock; seconds.size() < count; seconds.push_back(clock.lap())) {
      work();
      runtime.queue().synchronize();
    }
    return median(seconds);
  };
  const auto bytes = static_cast<double>(kSize.pixels());
  return {bytes / median_seconds(5, [&] { runtime.queue().upload(host, device.surface); }),
          bytes / median_seconds(5, [&] { runtime.queue().download(device.surface, host); }),
          median_seconds(21, [&] { runtime.queue().fill(device.memory.get(), 0, 64); })};
}

}  // namespace amasia
