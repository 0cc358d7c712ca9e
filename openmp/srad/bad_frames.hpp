#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>

#include "core/devices/runtime.hpp"

namespace amasia::openmp {

/// Which frames have a level that SRAD cannot take. Any thread may mark one.
class BadFrames {
 public:
  BadFrames(amasia::Runtime& runtime, std::size_t frames)
      : marks_(runtime.allocate_array<std::uint8_t>(frames)), frames_(frames) {}

  void clear() const { std::fill_n(marks_.get(), frames_, 0); }
  void mark(std::size_t frame) const { std::atomic_ref(marks_.get()[frame]).store(1, std::memory_order_relaxed); }
  /// After the parallel region that marks them.
  [[nodiscard]] bool has(std::size_t frame) const { return marks_.get()[frame] != 0; }

 private:
  std::shared_ptr<std::uint8_t> marks_;
  std::size_t frames_;
};

}  // namespace amasia::openmp
