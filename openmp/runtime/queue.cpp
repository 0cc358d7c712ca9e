#include "openmp/runtime/queue.hpp"

#include <cstring>

#include "openmp/runtime/runs.hpp"

namespace amasia::openmp {
namespace {

class PastEvent final : public DeviceEvent {
 public:
  [[nodiscard]] bool is_done() const override { return true; }
  void wait() const override {}
};

}  // namespace

// Sharing the rows as the kernels do puts each page next to the thread that will use it.
void HostQueue::upload_rows(const Surface& from, const Surface& to) {
  const auto source = view_of<const std::byte>(from);
  const auto target = view_of<std::byte>(to);
  team_.share(from.size.rows, [&](Band band) {
    for (std::size_t y = band.begin; y < band.end; ++y) std::memcpy(target.row(y), source.row(y), from.row_bytes());
  });
}

void HostQueue::fill(void* memory, std::uint8_t value, std::size_t bytes) {
  team_.share(
      bytes,
      [&](Band band) { std::memset(static_cast<std::byte*>(memory) + band.begin, value, band.end - band.begin); },
      kPage);
}

std::shared_ptr<DeviceEvent> HostQueue::record() { return std::make_shared<PastEvent>(); }

}  // namespace amasia::openmp
