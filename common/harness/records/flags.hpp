#pragma once

#include <string>
#include <vector>

#include "harness/records/result.hpp"

namespace amasia {

/// The names of the reasons to doubt a row's time.
std::vector<std::string> flags_of(const Result& row);

/// For each flag that any row has, such as "2 of 9 times are noisy: ...". `whose` may be such as "A's ".
std::vector<std::string> doubts_about(const std::vector<Result>& rows, const std::string& whose = "");

/// It stands wherever OpenCL is set against something else. `whose` is such as "the " or "A's ".
std::optional<std::string> remark_on_ptx(const std::vector<Result>& rows, const std::string& whose);

}  // namespace amasia
