#pragma once

#include <functional>
#include <list>
#include <string>

#include "core/streams/slot.hpp"

namespace amasia {

using detail::AnyStream;

/// What stands behind a Stream of any operation. Uploads, plans and downloads have a queue each. A slot is used again
/// only once the host has delivered its piece, so only a piece's own three steps wait for each other.
class detail::AnyStream {
 public:
  AnyStream(const Device& device, const AnyOperation& operation, Size frame, std::string variant,
            const StreamOptions& options = {});
  AnyStream(const AnyStream&) = delete;
  AnyStream& operator=(const AnyStream&) = delete;
  ~AnyStream() { abandon(); }

  /// For a whole piece.
  [[nodiscard]] const AnyPlan& plan() const { return whole_; }
  /// On the device, for one piece.
  [[nodiscard]] std::size_t needed_bytes() const;

  /// The frames that follow get the bits that they would have in one call on that many. It may change plan().
  void begin_call(std::size_t frames);
  void push(std::span<const HostPort> ports);
  std::size_t collect();
  void finish();
  /// Waits until nothing runs, and delivers no more. The next frame is number 0 again.
  void abandon() noexcept;

 private:
  struct Piece {
    Slot slot;
    std::shared_ptr<DeviceEvent> downloaded{};
  };

  void check(std::span<const HostPort> ports) const;
  [[nodiscard]] AnyPlan new_plan(std::size_t frames) const;
  AnyPlan& plan_for(std::size_t frames);
  void add_slot();
  /// Gives the upload's end if that reads the caller's own memory.
  std::shared_ptr<DeviceEvent> start(std::vector<HostPort> ports);
  std::shared_ptr<DeviceEvent> compute_and_download(Slot& slot, std::size_t first, std::size_t count);
  void deliver_oldest();
  /// If `work` throws, the stream is abandoned, and the error names those frames.
  void on_frames(std::size_t first, std::size_t count, const std::function<void()>& work);

  Device device_;
  AnyOperation operation_;
  std::string variant_;
  StreamOptions options_;
  Size frame_;
  std::optional<std::size_t> frames_in_call_;
  AnyPlan whole_;
  std::optional<AnyPlan> short_;  ///< for the last piece that had fewer frames
  std::shared_ptr<DeviceQueue> uploads_;
  std::shared_ptr<DeviceQueue> downloads_;
  std::list<Piece> idle_;
  std::list<Piece> under_way_;
  std::size_t most_slots_;
  std::size_t pushed_ = 0;
  std::size_t delivered_ = 0;
};

}  // namespace amasia
