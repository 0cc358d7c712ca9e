#pragma once

#include <cstdint>

namespace amasia {

/// Division by a number that is known before a kernel starts, in two multiplications. It is exact for dividends under
/// 2^32 - 1. It matches Divisor in opencl/runtime/images.cl.
struct Divisor {
  std::uint32_t value;
  // The two halves of (2^64 - 1) / value.
  std::uint32_t high;
  std::uint32_t low;

  constexpr explicit Divisor(std::uint32_t by)
      : value(by),
        high(static_cast<std::uint32_t>(~std::uint64_t{0} / by >> 32)),
        low(static_cast<std::uint32_t>(~std::uint64_t{0} / by)) {}

  struct Parts {
    std::uint32_t quotient;
    std::uint32_t remainder;
  };

  [[nodiscard]] constexpr Parts divide(std::uint32_t dividend) const {
    const std::uint64_t next = dividend + 1;
    const auto quotient = static_cast<std::uint32_t>((next * high + (next * low >> 32)) >> 32);
    return {quotient, dividend - quotient * value};
  }
};

}  // namespace amasia
