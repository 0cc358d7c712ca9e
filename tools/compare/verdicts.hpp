// The one test from which the table has its words, and the gate its verdict. docs/studies.md explains it to users.

#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>

#include "tools/compare/ratios.hpp"

namespace amasia {

/// The first three pass the gate, `slower` fails it, and the last two leave it open.
enum class Verdict : std::uint8_t { faster, same, no_slower, slower, unclear, starved };
std::string name_of(Verdict verdict);

/// The most that a ratio may be and pass, for a tolerance such as 0.05. Failing starts at the tolerance itself. The two
/// ranges overlap, so that enough launches always decide.
inline double passing_limit(double tolerance) { return 1 + 2 * tolerance; }

struct Judged {
  Verdict verdict = Verdict::starved;
  Ratio ratio{};  ///< it means nothing if the verdict is `starved`
};

/// Judges together every row, the mean of each pairing and the mean of all. Means leave out the starved rows.
class Verdicts {
 public:
  Verdicts(const Matching& matching, double tolerance);

  /// `matches` are a pairing, or all of them.
  [[nodiscard]] Judged on(std::span<const Match> matches) const;
  [[nodiscard]] Judged on(const Match& match) const { return on(std::span(&match, 1)); }
  [[nodiscard]] double tolerance() const { return tolerance_; }

 private:
  double tolerance_;
  std::map<Rows, Judged> judged_;  ///< by B's rows, so that the mean of one row is not a second test
};

}  // namespace amasia
