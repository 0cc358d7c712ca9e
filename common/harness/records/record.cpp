#include "harness/records/record.hpp"

#include <fmt/format.h>

#include <array>

#include "core/format.hpp"

namespace amasia {

std::optional<double> Result::roofline_fraction() const {
  if (!is_timed() || copy_bytes_per_second <= 0 || median(compute) <= 0) return std::nullopt;
  return least_bytes / median(compute) / copy_bytes_per_second;
}

std::vector<std::string> Result::flags() const {
  constexpr double kNoisySpread = 0.1;
  std::vector<std::string> names;
  if (is_timed() && spread(compute) > kNoisySpread) names.emplace_back("noisy");
  if (throttled) names.emplace_back("throttled");
  if (outlier) names.emplace_back("outlier");
  return names;
}

std::string Result::series() const {
  const std::string size_text = fmt::format(" {}", format_size(size));
  const std::size_t found = label.find(size_text);
  return found == std::string::npos ? label : std::string(label).erase(found, size_text.size());
}

std::string Result::place() const { return (run.empty() ? "" : run + " ") + (rank ? fmt::format("r{} ", *rank) : ""); }

std::string Result::target() const {
  return place() +
         (threads > 0 ? fmt::format("{} x{}", backend, threads) : fmt::format("{}:{}", backend, device_index));
}

std::string name_of(Status status) {
  constexpr std::array kNames = {"verified", "unverified", "wrong", "failed", "skipped"};
  return kNames.at(static_cast<std::size_t>(status));
}

}  // namespace amasia
