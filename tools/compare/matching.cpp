#include "tools/compare/matching.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

namespace amasia {
namespace {

template <class Key>
bool share_any(const Rows& a, const Rows& b, Key key) {
  Rows both = a;
  both.insert(both.end(), b.begin(), b.end());
  return group_by(both, key).size() < group_by(a, key).size() + group_by(b, key).size();
}

/// Greater for the better pair. Among equals, the most threads stand for a CPU.
auto likeness(const Result& a, const Result& b) {
  return std::tuple(a.target.backend == b.target.backend, a.is_gpu() == b.is_gpu(), a.device == b.device,
                    a.uuid() == b.uuid(), a.target == b.target,
                    a.device == b.device && a.target.threads == b.target.threads, a.target.threads + b.target.threads);
}

/// Removes the rows that it matches.
std::vector<Match> match_cases(Rows& a, Rows& b, bool same_variant) {
  std::vector<Match> matches;
  for (const bool same_input : {true, false}) {
    const auto name = [&](const Result& row) {
      return std::tuple(problem_of(row), same_variant ? row.variant : "", same_input ? row.input : "");
    };
    std::multimap<decltype(name(Result{})), std::size_t> unmatched;
    for (std::size_t i = 0; i < b.size(); ++i) unmatched.emplace(name(*b[i]), i);
    for (const Result*& own : a) {
      const auto wanted = name(*own);
      const auto other = unmatched.lower_bound(wanted);
      if (other == unmatched.end() || other->first != wanted) continue;
      matches.push_back({std::exchange(own, nullptr), std::exchange(b[other->second], nullptr)});
      unmatched.erase(other);
    }
    std::erase(a, nullptr);
    std::erase(b, nullptr);
  }
  std::ranges::sort(matches, {}, &Match::a);  // the first file's order
  return matches;
}

}  // namespace

Rows rows_on(std::span<const Match> matches, const Result* Match::* side) {
  Rows rows;
  for (const Match& match : matches) rows.push_back(match.*side);
  return rows;
}

std::vector<Match> Matching::matches() const {
  std::vector<Match> all;
  for (const std::vector<Match>& pairing : pairings) all.insert(all.end(), pairing.begin(), pairing.end());
  return all;
}

Matching match_rows(const Rows& a, const Rows& b) {
  const auto kind = [](const Result& row) { return std::pair(row.target.backend, row.is_gpu()); };
  const bool same_kind = share_any(a, b, kind);
  const bool same_variant = share_any(a, b, &Result::variant);
  std::vector<Rows> a_targets = group_by(a, &Result::target);
  std::vector<Rows> b_targets = group_by(b, &Result::target);

  struct Candidate {
    Rows* a;
    Rows* b;
    Match sample;
  };
  std::vector<Candidate> candidates;
  for (Rows& own : a_targets) {
    for (Rows& other : b_targets) {
      if (!same_kind || kind(*own[0]) == kind(*other[0])) candidates.push_back({&own, &other, {own[0], other[0]}});
    }
  }
  std::ranges::sort(candidates, [](const Candidate& first, const Candidate& second) {
    const auto own = likeness(*first.sample.a, *first.sample.b);
    const auto other = likeness(*second.sample.a, *second.sample.b);
    return own != other ? own > other : std::pair(first.a, first.b) < std::pair(second.a, second.b);
  });

  Matching matching;
  std::set<const Rows*> paired;
  for (const Candidate& pair : candidates) {
    if (paired.contains(pair.a) || paired.contains(pair.b)) continue;
    std::vector<Match> matches = match_cases(*pair.a, *pair.b, same_variant);
    if (matches.empty()) continue;
    paired.insert({pair.a, pair.b});
    matching.pairings.push_back(std::move(matches));
  }
  std::ranges::sort(matching.pairings, {}, [](const std::vector<Match>& matches) { return matches.front().a; });
  for (const Rows& rest : a_targets) matching.only_in_a.insert(matching.only_in_a.end(), rest.begin(), rest.end());
  for (const Rows& rest : b_targets) matching.only_in_b.insert(matching.only_in_b.end(), rest.begin(), rest.end());
  return matching;
}

}  // namespace amasia
