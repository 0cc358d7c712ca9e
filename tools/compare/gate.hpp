// What --fail-if-slower stops, and what it cannot decide. docs/studies.md lists it for users.

#pragma once

#include <string>
#include <vector>

#include "tools/compare/verdicts.hpp"

namespace amasia {

struct Gate {
  const Record& a;
  const Record& b;
  const Matching& matching;
  const Verdicts& verdicts;
  RunNames names{};
  bool b_is_one_target = false;  ///< the user chose it, so nothing else of B's counts

  /// Why B fails, such as "B was interrupted".
  [[nodiscard]] std::vector<std::string> objections() const;
  /// Which rows keep B from passing all the same, and what would decide them.
  [[nodiscard]] std::vector<std::string> doubts() const;
};

}  // namespace amasia
