#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "amasia/stream.hpp"
#include "core/devices/mirrored_table.hpp"
#include "core/plans/any_plan.hpp"

namespace amasia {

using detail::HostPort;

/// The memory that a piece has while it is under way, and its transfers. A device that computes on host images uses
/// the caller's own.
class Slot {
 public:
  /// For pieces up to that plan's size. `threads` is for copy_on_host().
  Slot(const std::shared_ptr<Runtime>& runtime, const AnyPlan& plan, int threads);

  /// The caller's side of the piece.
  [[nodiscard]] std::span<const HostPort> ports() const { return ports_; }
  [[nodiscard]] std::size_t frames() const { return ports_.front().frames.frames; }

  /// Starts a piece. Returns whether the queue will read the caller's own memory.
  bool upload(std::vector<HostPort> ports, DeviceQueue& queue);
  /// On as many of the piece's frames as the plan takes, from `first` on.
  void run(AnyPlan& plan, std::size_t first = 0) const;
  void download(DeviceQueue& queue);

  // These follow the end of the download.
  /// Makes room in the tables that had too little. If there were any, the piece must run again.
  bool grow_tables();
  /// Gives the caller the results. The piece's first frame has that number.
  void deliver(std::size_t first_frame) const;

 private:
  struct Buffers {
    OwnedSurface on_device;
    OwnedSurface pinned;     ///< made when it is first needed
    bool is_staged = false;  ///< whether this piece passes through that
    std::optional<MirroredTable> table;
  };

  [[nodiscard]] Surface front_of(const OwnedSurface& buffer, std::size_t port) const;
  /// The caller's frames if the device can transfer those at full speed, or else their place in pinned memory.
  Surface choose_host_side(std::size_t port);

  std::shared_ptr<Runtime> runtime_;
  std::size_t inputs_;
  int threads_;
  std::vector<Buffers> buffers_;
  std::vector<HostPort> ports_;
};

}  // namespace amasia
