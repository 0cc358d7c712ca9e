// What --fail-if-slower stops. docs/studies.md lists it for users.

#pragma once

#include <string>
#include <vector>

#include "tools/compare/matching.hpp"

namespace amasia {

struct Gate {
  const Record& a;
  const Record& b;
  const Matching& matching;
  double tolerance;
  RunNames names{};
  bool b_is_one_target = false;  ///< the user chose it, so nothing else of B's counts

  /// Why B fails, such as "B was interrupted". There are none if it passes.
  [[nodiscard]] std::vector<std::string> objections() const;
};

}  // namespace amasia
