#include "openmp/runtime/interruption.hpp"

#include <omp.h>

#include <ctime>

namespace amasia::openmp {
namespace {

constexpr std::chrono::milliseconds kBetweenLooks{200};

/// Several times as quick as std::chrono's clocks, which matters for tiny frames.
std::chrono::nanoseconds coarse_time() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

}  // namespace

Interruption::Interruption(std::function<bool()> is_wanted)
    : is_wanted_(std::move(is_wanted)), next_look_(coarse_time() + kBetweenLooks) {}

bool Interruption::has_come() {
  if (has_come_.load(std::memory_order_relaxed)) return true;
  if (omp_get_thread_num() != 0 || coarse_time() < next_look_) return false;
  const bool is_wanted = is_wanted_();
  next_look_ = coarse_time() + kBetweenLooks;
  has_come_.store(is_wanted, std::memory_order_relaxed);
  return is_wanted;
}

}  // namespace amasia::openmp
