#include "records/record.hpp"

#include <fmt/core.h>

#include <array>

namespace amasia {

std::optional<double> Result::roofline_fraction() const {
  if (!is_timed() || copy_bytes_per_second <= 0 || median(compute) <= 0) return std::nullopt;
  return least_bytes / median(compute) / copy_bytes_per_second;
}

std::string Result::target() const {
  return threads > 0 ? fmt::format("{} x{}", backend, threads) : fmt::format("{}:{}", backend, device_index);
}

std::string name_of(Status status) {
  constexpr std::array kNames = {"verified", "unverified", "wrong", "failed", "skipped"};
  return kNames.at(static_cast<std::size_t>(status));
}

}  // namespace amasia
