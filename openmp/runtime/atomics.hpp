#pragma once

#include <atomic>
#include <cstdint>

namespace amasia::openmp {

/// What core/kernels/forest.hpp needs.
struct Atomics {
  static std::uint32_t load(std::uint32_t& node) { return std::atomic_ref(node).load(std::memory_order_relaxed); }
  static void store(std::uint32_t& node, std::uint32_t value) {
    std::atomic_ref(node).store(value, std::memory_order_relaxed);
  }
  static bool swap_if(std::uint32_t& node, std::uint32_t expected, std::uint32_t value) {
    return std::atomic_ref(node).compare_exchange_strong(expected, value, std::memory_order_relaxed);
  }
};

}  // namespace amasia::openmp
