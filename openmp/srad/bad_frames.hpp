#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>

#include "core/plans/workspace.hpp"

namespace amasia::openmp {

/// Which frames have a level that SRAD cannot take. Any thread may mark one.
class BadFrames {
 public:
  BadFrames(Workspace& workspace, std::size_t frames)
      : marks_(workspace.scratch<std::uint8_t>(frames)), frames_(frames) {}

  void clear() const { std::fill_n(marks_.get(), frames_, 0); }
  void mark(std::size_t frame) const { std::atomic_ref(marks_.get()[frame]).store(1, std::memory_order_relaxed); }
  /// After the parallel region that marks them.
  [[nodiscard]] bool has(std::size_t frame) const { return marks_.get()[frame] != 0; }

 private:
  Piece<std::uint8_t> marks_;
  std::size_t frames_;
};

}  // namespace amasia::openmp
