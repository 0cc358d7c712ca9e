#pragma once

#include <span>
#include <string>
#include <vector>

#include "tools/tables/groups.hpp"

namespace amasia {

struct Match {
  const Result* a;
  const Result* b;
};

/// A's rows, or B's.
Rows rows_on(std::span<const Match> matches, const Result* Match::* side);

struct Matching {
  /// The rows that pose the same problem, for each pair of targets.
  std::vector<std::vector<Match>> pairings;
  Rows only_in_a;
  Rows only_in_b;

  /// Those of every pairing.
  [[nodiscard]] std::vector<Match> matches() const;
};

/// What the two runs are called: their labels, or else letters.
struct RunNames {
  std::string a = "A";
  std::string b = "B";
};

/// Pairs each target with the most similar one in the other file, and then their rows. The backend, the kind of device
/// and the variant must be the same, unless the files have none in common.
Matching match_rows(const Rows& a, const Rows& b);

}  // namespace amasia
