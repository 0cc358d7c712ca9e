#include "harness/records/result.hpp"

#include "harness/baseline.hpp"

namespace amasia {

std::string name_of(Status status) {
  constexpr std::array kNames = {"verified", "unverified", "wrong", "failed", "skipped"};
  return kNames.at(static_cast<std::size_t>(status));
}

bool Result::is_gpu() const {
  const std::string fact = text_of(device_facts, "is_gpu");
  // A file need not have the fact.
  return fact.empty() ? target.threads == 0 && target.backend != kBaselineBackend : fact == "true";
}

std::optional<double> Result::roofline_fraction() const {
  if (!has_speed() || copy_bytes_per_second <= 0) return std::nullopt;
  return least_bytes / median(compute) / copy_bytes_per_second;
}

}  // namespace amasia
