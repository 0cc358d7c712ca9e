#include "tools/compare/matching.hpp"

#include <algorithm>
#include <set>
#include <tuple>

namespace amasia {
namespace {

template <class Key>
bool share_any(const Rows& a, const Rows& b, Key key) {
  return std::ranges::any_of(a, [&](const Result* own) {
    return std::ranges::any_of(b,
                               [&](const Result* other) { return std::invoke(key, *own) == std::invoke(key, *other); });
  });
}

/// Greater for the better pair. Among equals, the most threads stand for a CPU.
auto likeness(const Result& a, const Result& b) {
  return std::tuple(a.target.backend == b.target.backend, a.is_gpu() == b.is_gpu(), a.device == b.device,
                    a.uuid() == b.uuid(), a.target == b.target,
                    a.device == b.device && a.target.threads == b.target.threads, a.target.threads + b.target.threads);
}

/// As text, since another program may write 2.0 as 2, and in another order.
std::set<std::string> parameters_of(const Result& row) {
  std::set<std::string> texts;
  for (const auto& [name, value] : row.parameters) texts.insert(name + "=" + to_text(value));
  return texts;
}

/// Removes the rows that it matches.
std::vector<Match> match_cases(Rows& a, Rows& b, bool same_variant) {
  std::vector<Match> matches;
  for (const bool same_input : {true, false}) {
    std::erase_if(a, [&](const Result* own) {
      const auto other = std::ranges::find_if(b, [&](const Result* row) {
        return pose_same_problem(*own, *row) && (!same_variant || own->variant == row->variant) &&
               (!same_input || own->input == row->input);
      });
      if (other == b.end()) return false;
      matches.push_back({own, *other});
      b.erase(other);
      return true;
    });
  }
  std::ranges::sort(matches, {}, &Match::a);  // the first file's order
  return matches;
}

}  // namespace

bool pose_same_problem(const Result& a, const Result& b) {
  // The options as typed may leave out defaults, which the parameters have.
  const auto shape = [](const CaseKey& key) { return CaseKey{key.algorithm, key.size, key.frames, key.layout}; };
  return shape(a.key) == shape(b.key) && parameters_of(a) == parameters_of(b);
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
