#pragma once

#include <string>
#include <vector>

#include "tools/compare/matching.hpp"

namespace amasia {

/// What, other than the devices, differs between two runs or casts doubt on them.
std::vector<std::string> warnings_for(const Record& a, const Record& b, const Matching& matching,
                                      const RunNames& names = {});

}  // namespace amasia
