// What a device has only so much of. A *ceiling* is its measured peak rate, and a case's *work* is the amount that it
// needs. docs/performance.md explains both to users.

#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>

namespace amasia {

/// By the resources' names. A file may have some that this release lacks.
using Amounts = std::map<std::string, double, std::less<>>;

struct Resource {
  std::string_view name;
  std::string_view rate;  ///< the unit
};

inline constexpr std::array<Resource, 7> kResources = {{{"memory", "B/s"},
                                                        {"cache", "B/s"},
                                                        {"float", "flop/s"},
                                                        {"min_max", "op/s"},
                                                        {"exponential", "op/s"},
                                                        {"atomic", "op/s"},
                                                        {"launch", "/s"}}};

/// 0 if there is none.
inline double amount_of(const Amounts& amounts, std::string_view name) {
  const auto found = amounts.find(name);
  return found == amounts.end() ? 0 : found->second;
}

}  // namespace amasia
