// What the headers in core/groups need, for a group that is one thread.

#pragma once

#include <atomic>
#include <bit>

#define GROUP_FUNCTION inline
#define GLOBAL
#define ON_CHIP
#define ON_CHIP_AS(Type, place) reinterpret_cast<Type*>(place)  // NOLINT(bugprone-macro-parentheses)
#define SUM_BEFORE(own, room) (static_cast<void>(own), static_cast<void>(room), 0UL)

namespace amasia::openmp {

inline constexpr unsigned GROUP = 1;

inline unsigned own_index() { return 0; }
inline void wait_for_group() {}
inline unsigned count_bits(unsigned bits) { return static_cast<unsigned>(std::popcount(bits)); }
inline void add_in_group(unsigned* sum, unsigned value) { *sum += value; }
inline void set_bits_in_group(unsigned* word, unsigned bits) { *word |= bits; }

// NOLINTBEGIN(readability-non-const-parameter): it does not see writes through an atomic_ref
inline unsigned peek_atomically(unsigned* word) { return std::atomic_ref(*word).load(std::memory_order_relaxed); }
inline unsigned add_atomically(unsigned* sum, unsigned value) {
  return std::atomic_ref(*sum).fetch_add(value, std::memory_order_relaxed);
}
inline void set_bits_atomically(unsigned* word, unsigned bits) {
  std::atomic_ref(*word).fetch_or(bits, std::memory_order_relaxed);
}
inline void raise_atomically(unsigned* highest, unsigned value) {
  unsigned seen = peek_atomically(highest);
  while (seen < value && !std::atomic_ref(*highest).compare_exchange_weak(seen, value, std::memory_order_relaxed)) {
  }
}
inline void lower_atomically(unsigned* lowest, unsigned value) {
  unsigned seen = peek_atomically(lowest);
  while (seen > value && !std::atomic_ref(*lowest).compare_exchange_weak(seen, value, std::memory_order_relaxed)) {
  }
}
// NOLINTEND(readability-non-const-parameter)

}  // namespace amasia::openmp
