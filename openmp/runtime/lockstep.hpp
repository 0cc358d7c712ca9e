#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "openmp/runtime/interruption.hpp"

namespace amasia::openmp {

/// One thread's way through the barriers of a parallel region. All threads must pass the same barriers, so the first
/// decides which is the last, and says so before they reach it.
class Lockstep {
 public:
  using LastBarrier = std::atomic<std::size_t>;
  static constexpr std::size_t kUndecided = SIZE_MAX;

  /// For a thread that works alone.
  Lockstep() = default;
  Lockstep(LastBarrier& last, bool is_first) : last_(&last), is_first_(is_first) {}

  /// Waits for the other threads. Returns false, in all of them, if the work is to end here.
  [[nodiscard]] bool wait() {
    if (last_ == nullptr) return !is_interrupted();
    if (passed_ == last_->load(std::memory_order_relaxed)) return false;
    if (is_first_ && is_interrupted()) end_at_next();
#pragma omp barrier
    return ++passed_ != last_->load(std::memory_order_relaxed);
  }

  /// Where some threads have no work, all end with this. It takes those through the others' barriers.
  void finish() {
    if (is_first_ && last_->load(std::memory_order_relaxed) == kUndecided) end_at_next();
    while (wait()) {
    }
  }

 private:
  void end_at_next() { last_->store(passed_ + 1, std::memory_order_relaxed); }

  LastBarrier* last_ = nullptr;
  bool is_first_ = false;
  std::size_t passed_ = 0;
};

}  // namespace amasia::openmp
