#include "tools/report/joining.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "tools/tables/groups.hpp"

namespace amasia {
namespace {

std::string run_letter(std::size_t index) {
  return (index < 26 ? "" : run_letter(index / 26 - 1)) + std::string(1, static_cast<char>('A' + index % 26));
}

/// One problem on one input, with the rows of every run that has it.
struct SharedCase {
  Result sample;  ///< its key, parameters and input stand for them all
  std::vector<CaseKey*> keys{};
};

bool have_same_input(const Result& a, const Result& b) {
  const bool have_checksums = !a.input_checksum.empty() && !b.input_checksum.empty();
  return have_checksums ? a.input_checksum == b.input_checksum : a.input == b.input;
}

/// Each takes the shortest of its keys.
std::vector<SharedCase> shared_cases(std::vector<NamedRecord>& records) {
  std::vector<SharedCase> cases;
  std::map<decltype(problem_of(Result{})), std::vector<std::size_t>> by_problem;
  for (auto& [file, record] : records) {
    std::map<CaseKey, std::size_t> own;
    std::map<std::size_t, CaseKey> own_keys;
    for (Result& row : record.results) {
      // What one run keeps apart stays apart.
      const auto is_its = [&](std::size_t i) {
        return have_same_input(cases[i].sample, row) && (!own_keys.contains(i) || own_keys.at(i) == row.key);
      };
      std::vector<std::size_t>& alike = by_problem[problem_of(row)];
      auto found = std::ranges::find_if(alike, is_its);
      if (found == alike.end()) {
        found = alike.insert(found, cases.size());
        cases.push_back({row});
      }
      auto& [sample, keys] = cases[*found];
      if (row.key.options.size() < sample.key.options.size()) sample.key = row.key;
      if (sample.input_checksum.empty()) sample.input_checksum = row.input_checksum;
      keys.push_back(&row.key);
      own.emplace(row.key, *found);
      own_keys.emplace(*found, row.key);
    }
    const auto follow_its_rows = [&](CaseKey& key) {
      if (own.contains(key)) cases[own.at(key)].keys.push_back(&key);
    };
    for (CrossCheck& check : record.cross_checks) follow_its_rows(check.key);
    for (Thumbnails& pictures : record.thumbnails) follow_its_rows(pictures.key);
  }
  return cases;
}

/// Where the cases of one `heading` differ in `words`, adds those to their keys. Returns whether any did.
template <class Heading, class Words>
bool tell_apart(std::vector<SharedCase>& cases, Heading heading, Words words) {
  std::map<CaseKey, std::set<std::string>> kinds;
  for (const SharedCase& one : cases) kinds[std::invoke(heading, one.sample)].insert(words(one.sample));
  for (auto& [sample, keys] : cases) {
    if (kinds.at(std::invoke(heading, sample)).size() > 1 && !words(sample).empty())
      sample.key.options += (sample.key.options.empty() ? "" : ", ") + words(sample);
  }
  return std::ranges::any_of(kinds, [](const auto& kind) { return kind.second.size() > 1; });
}

}  // namespace

std::vector<std::string> run_names(const std::vector<NamedRecord>& records) {
  std::vector<std::string> wanted(records.size());
  for (std::size_t i = 0; i < records.size(); ++i) {
    const std::string label = records[i].record.label();
    wanted[i] = label.empty() ? run_letter(i) : label;
  }
  std::vector<std::string> names = wanted;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (std::ranges::count(wanted, wanted[i]) > 1) names[i] += fmt::format(" ({})", run_letter(i));
  }
  return names;
}

Record joined(const std::vector<NamedRecord>& records) {
  Record all;
  std::set<std::string_view> pictured_inputs;
  std::set<CaseKey> pictured_keys;
  const std::vector<std::string> names = run_names(records);
  for (std::size_t i = 0; i < records.size(); ++i) {
    const Record& record = records[i].record;
    const std::string name = records.size() > 1 ? names[i] : "";
    for (const Result& row : record.results) all.results.emplace_back(row).target.place.run = name;
    for (CrossCheck check : record.cross_checks) {
      check.first.target.place.run = check.second.target.place.run = name;
      all.cross_checks.push_back(check);
    }
    for (const auto& [backend, reason] : record.skipped_backends)
      all.skipped_backends.push_back({Place{name}.prefix() + backend, reason});
    for (const Thumbnails& pictures : record.thumbnails) {
      const bool is_new_input = pictured_inputs.insert(pictures.input).second;
      if (pictured_keys.insert(pictures.key).second || is_new_input) all.thumbnails.push_back(pictures);
    }
    all.complete = all.complete && record.complete;
  }
  return all;
}

JoinedCases joined_by_case(std::vector<NamedRecord> records) {
  std::vector<SharedCase> cases = shared_cases(records);
  // By series, since a chart draws all the sizes together.
  const bool names_differ =
      tell_apart(cases, &Result::series, [](const Result& row) { return row.input.empty() ? "" : "on " + row.input; });
  tell_apart(cases, &Result::key,
             [](const Result& row) { return fmt::to_string(fmt::join(problem_of(row).second, ", ")); });
  const bool pixels_differ =
      tell_apart(cases, &Result::key, [](const Result& row) { return "checksum " + row.input_checksum; });
  for (const auto& [sample, keys] : cases) {
    for (CaseKey* key : keys) *key = sample.key;
  }
  return {joined(records), names_differ || pixels_differ};
}

}  // namespace amasia
