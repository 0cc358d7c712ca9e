#include "core/plans/turns.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"
#include "core/devices/tables.hpp"

namespace amasia {
namespace {

std::vector<Surface> in_turn(std::span<const Surface> all, std::size_t total, std::size_t first, std::size_t count) {
  std::vector<Surface> parts(all.begin(), all.end());
  for (Surface& part : parts) part = share_of(part, total, first, count);
  return parts;
}

}  // namespace

Surface share_of(const Surface& port, std::size_t total, std::size_t first, std::size_t count) {
  const std::size_t each = port.frames / total;
  return is_table(port.type) || each == 0 ? port : detail::select_frames(port, first * each, count * each);
}

// A CPU's cores keep a turn in their caches. A GPU loses more to short launches than its cache would gain, so its turns
// only bound the scratch.
std::size_t frames_in_turn(const DeviceInfo& device, std::size_t frames, std::size_t bytes_each) {
  constexpr std::size_t kMostFrames = 1 << 20;
  const std::size_t mebibytes = device.is_gpu ? 512 : static_cast<std::size_t>(std::max(device.threads, 4));
  const std::size_t most = std::clamp<std::size_t>((mebibytes << 20) / bytes_each, 1, kMostFrames);
  return ceil_div(frames, ceil_div(frames, most));
}

Stages in_turns(const Stages& stages, std::size_t each, std::size_t first, std::size_t end) {
  if (first == 0 && each == end) return stages;
  const auto shared = std::make_shared<const Stages>(stages);
  Stages all;
  for (std::size_t next = first; next < end; next += each) {
    for (std::size_t i = 0; i < stages.size(); ++i) {
      const auto run = [=, start = std::min(next, end - each)](const Operands& whole) {
        const std::size_t total = whole.input().frames;
        (*shared)[i].run({in_turn(whole.inputs(), total, start, each), in_turn(whole.outputs(), total, start, each),
                          whole.first_frame() + start});
      };
      all.push_back({stages[i].name, run, stages[i].reads_output});
    }
  }
  return all;
}

}  // namespace amasia
