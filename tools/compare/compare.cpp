#include "tools/compare/compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "amasia/error.hpp"
#include "core/format.hpp"
#include "core/text.hpp"
#include "harness/program/exit_status.hpp"
#include "tools/compare/ratios.hpp"
#include "tools/compare/warnings.hpp"
#include "tools/tables/markup.hpp"
#include "tools/tables/result_tables.hpp"

namespace amasia {
namespace {

Record read_side(const std::string& file, const std::string& target) {
  Record record = read_record(file);
  if (target.empty()) return record;
  std::vector<std::string> choices;
  for (const Rows& rows : group_by(rows_of(record), &Result::target))
    choices.push_back(fmt::format("'{}'", rows.front()->target.name()));
  std::erase_if(record.results, [&](const Result& row) { return row.target.name() != target; });
  if (record.results.empty()) {
    throw InputError(fmt::format("'{}' has no target '{}': choose from {}", file, target, join(choices, ", ")));
  }
  return record;
}

std::string format_ratio(double ratio) {
  if (ratio >= 1) return three_digits(ratio);
  return ratio >= 1e-4 ? fmt::format("{:#.3g}", ratio) : fmt::format("{:.1e}", ratio);
}

std::string format_interval(const Ratio& ratio) {
  const auto [low, high] = ratio.interval;
  return std::isinf(high) ? "unknown" : fmt::format("{} to {}", format_ratio(low), format_ratio(high));
}

class Comparison {
 public:
  explicit Comparison(const CompareOptions& options)
      : options_(options),
        a_(read_side(options.a, options.a_target)),
        b_(read_side(options.b, options.b_target)),
        matching_(
            match_rows(rows_where(rows_of(a_), &Result::has_speed), rows_where(rows_of(b_), &Result::has_speed))) {}

  int run() {
    say("A: ", describe(options_.a, a_));
    say("B: ", describe(options_.b, b_));
    const bool any_match = !matching_.pairings.empty();
    const Ratios ratios = any_match ? estimate_ratios(matching_) : Ratios{};
    for (std::size_t i = 0; i < matching_.pairings.size(); ++i) {
      print(pairing_table(matching_.pairings[i], ratios.rows[i], ratios.means[i]));
    }
    print(unmatched_table());
    fmt::print("\n");
    for (const std::string& warning : warnings_for(a_, b_, matching_)) say("Warning: ", warning);
    if (any_match) {
      say("Cases: ",
          fmt::format("B is faster in {}, slower in {}, the same in {}; {} unclear", counts_[Verdict::faster],
                      counts_[Verdict::slower], counts_[Verdict::same], counts_[Verdict::unclear]));
      say("Geometric mean of B's time over A's: ",
          fmt::format("{} ({}): {}", format_ratio(ratios.mean.estimate), format_interval(ratios.mean),
                      name_of(verdict_on(ratios.mean))));
    } else {
      say("Cases: ", "none could be matched");
    }
    return options_.fail_if_slower ? regression_status(ratios) : kDone;
  }

 private:
  static std::string describe(const std::string& file, const Record& record) {
    return fmt::format("{} ({}, {})", file, text_of(record.machine, "host"), text_of(record.machine, "date"));
  }

  [[nodiscard]] Verdict verdict_on(const Ratio& ratio) const { return judge(ratio, options_.tolerance_percent / 100); }

  void say(const std::string& start, const std::string& text) const {
    fmt::print("{}", options_.markdown ? fmt::format("- {}{}\n", start, escape_markdown(text)) : wrapped(start, text));
  }

  void print(const Table& table) const {
    if (table.rows.empty()) return;
    fmt::print("\n{}", options_.markdown ? fmt::format("### {}\n\n{}", escape_markdown(table.title), to_markdown(table))
                                         : to_terminal(table));
  }

  Table pairing_table(const std::vector<Match>& pairing, const std::vector<Ratio>& ratios, const Ratio& mean) {
    const auto& [first_a, first_b] = pairing.front();
    Table table{{"variant", "A", "B", "B / A", "95% interval", "B is"},
                "lrrrrl",
                {},
                fmt::format("A: {} on {}; B: {} on {}", first_a->target.name(), first_a->device, first_b->target.name(),
                            first_b->device)};
    const auto add = [&](Table::Row cells, const Ratio& ratio) {
      cells.insert(cells.end(), {format_ratio(ratio.estimate), format_interval(ratio), name_of(verdict_on(ratio))});
      table.rows.push_back(cells);
    };
    for (std::size_t i = 0; i < pairing.size(); ++i) {
      const auto& [a, b] = pairing[i];
      if (i == 0 || a->key != pairing[i - 1].a->key) table.rows.push_back({a->key.label()});
      add({a->variant == b->variant ? a->variant : a->variant + " / " + b->variant, format_seconds(median(a->compute)),
           format_seconds(median(b->compute))},
          ratios[i]);
      ++counts_[verdict_on(ratios[i])];
    }
    table.rows.push_back({"geometric mean"});
    add({"all", "", ""}, mean);
    return table;
  }

  [[nodiscard]] Table unmatched_table() const {
    Table table{{"file", "target", "case"}, "lll", {}, "Not matched"};
    const auto add = [&](const char* side, const Record& record, const Rows& leftovers) {
      for (const Rows& same_target : group_by(leftovers, &Result::target)) {
        const Target& target = same_target.front()->target;
        const Rows all = rows_where(rows_of(record), [&](const Result& row) { return row.target == target; });
        if (all.size() == same_target.size() && all.size() > 4) {
          table.rows.push_back(
              {side, target.name(), fmt::format("all {} rows on {}", all.size(), all.front()->device)});
          continue;
        }
        for (const Rows& same_case : group_by(same_target, &Result::key)) {
          const Result& row = *same_case.front();
          table.rows.push_back(
              {side, target.name(), same_case.size() > 1 ? row.key.label() : row.key.label() + ", " + row.variant});
        }
      }
      for (const Result* row : rows_where(rows_of(record), std::not_fn(&Result::has_speed))) {
        table.rows.push_back({side, row->target.name(),
                              fmt::format("{}, {}: {}", row->key.label(), row->variant,
                                          row->is_timed() ? "too short to time" : outcome(*row))});
      }
    };
    add("A", a_, matching_.only_in_a);
    add("B", b_, matching_.only_in_b);
    return table;
  }

  /// A check that compared nothing, or whose rows broke, must not pass.
  int regression_status(const Ratios& ratios) {
    const auto is_broken = [](const Result& row) {
      return row.status == Status::wrong || row.status == Status::failed;
    };
    if (std::ranges::any_of(b_.results, is_broken)) {
      say("Failed: ", "B has wrong or failed rows");
      return kWrongResult;
    }
    if (matching_.pairings.empty()) throw InputError("--fail-if-slower has no cases to compare");
    const auto is_slower = [&](const Ratio& ratio) { return verdict_on(ratio) == Verdict::slower; };
    return counts_[Verdict::slower] > 0 || is_slower(ratios.mean) || std::ranges::any_of(ratios.means, is_slower)
               ? kSlower
               : kDone;
  }

  const CompareOptions& options_;
  Record a_;
  Record b_;
  Matching matching_;
  std::map<Verdict, int> counts_;
};

}  // namespace

int compare_files(const CompareOptions& options) { return Comparison(options).run(); }

}  // namespace amasia
