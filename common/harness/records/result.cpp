#include "harness/records/result.hpp"

#include <algorithm>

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

std::span<const StageTime> Result::device_stages() const {
  const auto first = std::ranges::find(stages, "upload", &StageTime::name);
  const auto last = std::ranges::find(first, stages.end(), "download", &StageTime::name);
  return {first, last == stages.end() ? last : last + 1};
}

std::optional<Bound> Result::bound() const {
  // A row that goes so far past a ceiling has avoided that work, as when its frames stay in a cache.
  constexpr double kMostFraction = 1.25;
  std::optional<Bound> nearest;
  for (const auto& [name, rate] : ceilings) {
    if (!has_speed() || rate <= 0 || !work.contains(name)) continue;
    const double fraction = work.at(name) / median(compute) / rate;
    if (fraction <= kMostFraction && (!nearest || fraction > nearest->fraction)) nearest = {name, fraction};
  }
  return nearest;
}

}  // namespace amasia
