#pragma once

#include <algorithm>
#include <cstddef>

#include "amasia/batch.hpp"
#include "core/arithmetic.hpp"

namespace amasia {

/// A kernel may get only some of a call's frames: a turn, or a piece of a stream. If its rounding depends on how it
/// divides its work, it divides that as for the whole call. A frame then has the same bits either way.
class WholeCall {
 public:
  explicit WholeCall(std::size_t frames) : frames_(frames) {}

  /// For the step that is planned next, which takes each channel as a frame.
  void set_channels(std::size_t channels) { channels_ = channels; }

  /// Calls that fill any device many times over count as one size, since a stream's need not fit a batch.
  BatchSize size_with(Size frame) {
    constexpr std::size_t kMostFrames = std::size_t{1} << 20;
    constexpr std::size_t kMostPixels = std::size_t{1} << 34;
    matters_ = true;
    return {std::min({frames_ * channels_, kMostFrames, ceil_div(kMostPixels, frame.pixels())}), frame};
  }
  /// Whether a kernel has asked for that size.
  [[nodiscard]] bool matters() const { return matters_; }

  /// The work is so divided that fewer frames would leave part of the device idle.
  void runs_at_once(std::size_t frames) { frames_at_once_ = std::max(frames_at_once_, ceil_div(frames, channels_)); }
  [[nodiscard]] std::size_t frames_at_once() const { return frames_at_once_; }

 private:
  std::size_t frames_;
  std::size_t channels_ = 1;
  std::size_t frames_at_once_ = 1;
  bool matters_ = false;
};

}  // namespace amasia
