#include "harness/timing/link.hpp"

#include <algorithm>
#include <cstring>

#include "core/host/stopwatch.hpp"
#include "harness/timing/statistics.hpp"

namespace amasia {

// Where the two ways hinder each other badly, they do better one after the other.
double Link::least_seconds(double up, double down) const {
  const auto in_turn = [&](double less) {
    return (up - less) / upload_bytes_per_second + (down - less) / download_bytes_per_second;
  };
  const double both = std::min(up, down);
  return std::min(in_turn(0), both / both_ways_bytes_per_second + in_turn(both));
}

Link measure_link(Runtime& runtime) {
  constexpr Size kSize{4096, 8192};  // takes a hundred times the latency
  const OwnedSurface device = runtime.allocate_image({2, kSize}, SampleType::u8, Packing::packed);
  const OwnedSurface host = detail::allocate_pinned({Memory(), &runtime}, {2, kSize}, SampleType::u8);
  std::memset(host.memory.get(), 0x5A, 2 * kSize.pixels());
  runtime.queue().upload(host.surface, device.surface);
  runtime.queue().synchronize();
  const std::shared_ptr<DeviceQueue> other = runtime.open_queue();

  const auto median_seconds = [&](std::size_t count, const Work& work) {
    Samples seconds;
    for (Stopwatch clock; seconds.size() < count; seconds.push_back(clock.lap())) {
      work();
      runtime.queue().synchronize();
    }
    return median(seconds);
  };
  const auto frame = [](const OwnedSurface& of, std::size_t index) {
    return detail::select_frames(of.surface, index, 1);
  };
  const auto upload = [&](DeviceQueue& queue) { queue.upload(frame(host, 0), frame(device, 0)); };
  const auto download = [&] { runtime.queue().download(frame(device, 1), frame(host, 1)); };
  const auto both = [&] {
    upload(*other);
    const std::shared_ptr<DeviceEvent> uploaded = other->record();
    download();
    runtime.queue().wait_for(*uploaded);
  };
  const auto bytes = static_cast<double>(kSize.pixels());
  return {bytes / median_seconds(5, [&] { upload(runtime.queue()); }), bytes / median_seconds(5, download),
          median_seconds(21, [&] { runtime.queue().fill(device.memory.get(), 0, 64); }),
          bytes / median_seconds(5, both)};
}

}  // namespace amasia
