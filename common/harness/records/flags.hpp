#pragma once

#include <string>
#include <vector>

#include "harness/records/result.hpp"

namespace amasia {

/// The names of the reasons to doubt a row's time.
std::vector<std::string> flags_of(const Result& row);

/// For each flag that any row has, what completes "2 of 9 times are ...".
struct FlagCount {
  std::size_t rows;
  std::string meaning;
};
std::vector<FlagCount> count_flags(const std::vector<Result>& rows);

}  // namespace amasia
