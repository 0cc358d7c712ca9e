#include "tools/compare/compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "amasia/error.hpp"
#include "core/text/format.hpp"
#include "core/text/text.hpp"
#include "harness/program/exit_status.hpp"
#include "tools/compare/gate.hpp"
#include "tools/compare/warnings.hpp"
#include "tools/tables/bound_tables.hpp"
#include "tools/tables/markup.hpp"
#include "tools/tables/result_tables.hpp"

namespace amasia {
namespace {

/// Puts that time in the place of the compute time, which is the one that is compared.
Record with_time(Record record, const std::string& file, const std::string& time) {
  if (time == "compute") return record;
  if (time != "end-to-end" && time != "streamed")
    throw InputError(fmt::format("--time is compute, end-to-end or streamed, not '{}'", time));
  const TimeKind kind = time == "streamed" ? kStreamed : kEndToEnd;
  for (Result& row : record.results) {
    if (row.is_timed() && (row.*kind.samples).empty()) {
      throw InputError(fmt::format("'{}' has no {} time for {}{}", file, time, row.key.label(),
                                   time == "streamed" ? ": run it with --streamed" : ""));
    }
    row.work.clear();  // its bound is that of the compute time
    row.compute = row.*kind.samples;
    row.compute_medians = row.*kind.medians;
  }
  return record;
}

Record with_variant(Record record, const std::string& file, const std::string& variant) {
  if (variant.empty()) return record;
  const std::vector<std::string> choices = variants_in(rows_of(record));
  if (std::ranges::count(choices, variant) == 0)
    throw InputError(fmt::format("'{}' has no variant '{}': choose from {}", file, variant, join(choices, ", ")));
  std::erase_if(record.results, [&](const Result& row) { return row.variant != variant; });
  std::erase_if(record.cross_checks, [&](const CrossCheck& check) {
    return check.first.variant != variant && check.second.variant != variant;
  });
  return record;
}

Record with_target(Record record, const std::string& file, const std::string& target) {
  if (target.empty()) return record;
  std::vector<std::string> choices;
  for (const Rows& rows : group_by(rows_of(record), &Result::target))
    choices.push_back(fmt::format("'{}'", rows.front()->target.name()));
  std::erase_if(record.results, [&](const Result& row) { return row.target.name() != target; });
  std::erase_if(record.cross_checks, [&](const CrossCheck& check) {
    return check.first.target.name() != target && check.second.target.name() != target;
  });
  if (record.results.empty()) {
    throw InputError(fmt::format("'{}' has no target '{}': choose from {}", file, target, join(choices, ", ")));
  }
  return record;
}

Record read_side(const std::string& file, const std::string& target, const std::string& variant,
                 const std::string& time) {
  return with_time(with_variant(with_target(read_record(file), file, target), file, variant), file, time);
}

std::string format_ratio(double ratio) {
  if (ratio >= 1) return three_digits(ratio);
  return ratio >= 1e-4 ? fmt::format("{:#.3g}", ratio) : fmt::format("{:.1e}", ratio);
}

std::string format_interval(const Ratio& ratio) {
  const auto [low, high] = ratio.interval();
  return fmt::format("{} to {}", format_ratio(low), format_ratio(high));
}

RunNames names_of(const Record& a, const Record& b) {
  const RunNames names{a.label().empty() ? "A" : a.label(), b.label().empty() ? "B" : b.label()};
  return names.a == names.b ? RunNames{} : names;
}

class Comparison {
 public:
  explicit Comparison(const CompareOptions& options)
      : options_(options),
        a_(read_side(options.a, options.a_target, options.a_variant, options.time)),
        b_(read_side(options.b, options.b_target, options.b_variant, options.time)),
        names_(names_of(a_, b_)),
        matching_(match_rows(rows_where(rows_of(a_), &Result::has_speed), rows_where(rows_of(b_), &Result::has_speed))),
        verdicts_(matching_, options.tolerance_percent / 100) {}

  int run() {
    say(names_.a + ": ", describe(options_.a, a_));
    say(names_.b + ": ", describe(options_.b, b_));
    if (options_.time != "compute") say("Time: ", options_.time);
    for (const std::vector<Match>& pairing : matching_.pairings) {
      print(pairing_table(pairing));
      print(ceiling_ratios(pairing));
    }
    print(unmatched_table());

    fmt::print("\n");
    for (const std::string& warning : warnings_for(a_, b_, matching_, names_)) say("Warning: ", warning);
    if (matching_.pairings.empty()) {
      say("Cases: ", "none could be matched");
    } else {
      say_conclusion();
    }
    return options_.fail_if_slower ? pass_the_gate() : kDone;
  }

 private:
  static std::string describe(const std::string& file, const Record& record) {
    return fmt::format("{} ({}, {})", file, text_of(record.machine, "host"), text_of(record.machine, "date"));
  }

  void say_conclusion() const {
    std::map<Verdict, int> counts;
    for (const Match& match : matching_.matches()) ++counts[verdicts_.on(match).verdict];
    std::vector<std::string> tally;
    tally.reserve(counts.size());
    for (const auto& [verdict, count] : counts) tally.push_back(fmt::format("{} in {}", name_of(verdict), count));
    say("Cases: ", fmt::format("{} is {}", names_.b, join(tally, ", ")));

    const auto [verdict, mean] = verdicts_.on(matching_.matches());
    if (verdict == Verdict::starved) return;
    say(fmt::format("Geometric mean of {}'s time over {}'s: ", names_.b, names_.a),
        fmt::format("{} ({}): {}", format_ratio(mean.estimate.value()), format_interval(mean), name_of(verdict)));
  }

  void say(const std::string& start, const std::string& text) const {
    fmt::print("{}", options_.markdown ? fmt::format("- {}\n", escape_markdown(start + text)) : wrapped(start, text));
  }

  void print(const Table& table) const {
    if (table.rows.empty()) return;
    fmt::print("\n{}", options_.markdown ? fmt::format("### {}\n\n{}", escape_markdown(table.title), to_markdown(table))
                                         : to_terminal(table));
  }

  [[nodiscard]] Table pairing_table(const std::vector<Match>& pairing) const {
    const auto& [first_a, first_b] = pairing.front();
    const bool is_welch = std::ranges::all_of(
        pairing, [](const Match& match) { return match.a->launches() > 1 && match.b->launches() > 1; });
    Table table{{"variant", names_.a, names_.b, names_.b + " / " + names_.a, is_welch ? "95% interval" : "interval",
                 names_.b + " is"},
                "lrrrrl",
                {},
                fmt::format("{}: {} on {}; {}: {} on {}", names_.a, first_a->target.name(), first_a->device, names_.b,
                            first_b->target.name(), first_b->device)};
    const auto add = [&](Table::Row cells, const Judged& judged) {
      const auto& [verdict, ratio] = judged;
      const bool has_ratio = verdict != Verdict::starved;
      cells.insert(cells.end(), {has_ratio ? format_ratio(ratio.estimate.value()) : "-",
                                 has_ratio ? format_interval(ratio) : "-", name_of(verdict)});
      cells.resize(table.header.size());
      table.rows.push_back(cells);
    };
    const bool has_bounds =
        std::ranges::any_of(pairing, [](const Match& match) { return match.a->bound().has_value(); });
    if (has_bounds) table.header.push_back("bound of " + names_.a), table.alignment += 'l';
    for (std::size_t i = 0; i < pairing.size(); ++i) {
      const auto& [a, b] = pairing[i];
      if (i == 0 || a->key != pairing[i - 1].a->key) table.rows.push_back({a->key.label()});
      add({a->variant == b->variant ? a->variant : a->variant + " / " + b->variant,
           format_seconds(mean_time({a}).value()), format_seconds(mean_time({b}).value())},
          verdicts_.on(pairing[i]));
      if (has_bounds) table.rows.back().back() = bound_with_ratio(pairing[i], pairing);
      add_stages(pairing[i], table);
    }
    table.rows.push_back({"geometric mean"});
    add({"all", "", ""}, verdicts_.on(pairing));
    return table;
  }

  /// What B's time would be over A's, if that ceiling alone set both.
  static std::optional<double> ratio_by_ceiling(const std::vector<Match>& pairing, std::string_view name) {
    const double a = ceiling_of(rows_on(pairing, &Match::a), name);
    const double b = ceiling_of(rows_on(pairing, &Match::b), name);
    return a > 0 && b > 0 ? std::optional(a / b) : std::nullopt;
  }

  static std::string bound_with_ratio(const Match& match, const std::vector<Match>& pairing) {
    const std::optional<Bound> bound = match.a->bound();
    if (!bound || match.a->is_starved()) return "-";
    const auto ratio = bound->explains() ? ratio_by_ceiling(pairing, bound->name) : std::nullopt;
    return ratio ? fmt::format("{}: {}", bound->name, format_ratio(*ratio)) : bound->verdict();
  }

  /// Those that make up the time, where there are several.
  void add_stages(const Match& match, Table& table) const {
    if (options_.time == "streamed" || match.a->is_starved() || match.b->is_starved()) return;
    for (const auto& [name, seconds] : match.a->device_stages()) {
      const auto other = std::ranges::find(match.b->stages, name, &StageTime::name);
      const bool is_part = name.starts_with("compute: ");
      if ((!is_part && options_.time == "compute") || other == match.b->stages.end() || seconds <= 0 ||
          other->seconds <= 0)
        continue;
      table.rows.push_back({"  " + name.substr(is_part ? 9 : 0), format_seconds(seconds),
                            format_seconds(other->seconds), format_ratio(other->seconds / seconds)});
      table.rows.back().resize(table.header.size());
    }
  }

  [[nodiscard]] Table ceiling_ratios(const std::vector<Match>& pairing) const {
    Table table{{"ceiling", names_.a, names_.b, names_.b + " / " + names_.a + ", in time"},
                "lrrr",
                {},
                "Their measured peak rates"};
    for (const auto& [name, unit] : kResources) {
      const auto rate = [&, name = name, unit = unit](const Result* Match::* side) {
        return format_amount(ceiling_of(rows_on(pairing, side), name), unit);
      };
      if (const auto ratio = ratio_by_ceiling(pairing, name))
        table.rows.push_back({std::string(name), rate(&Match::a), rate(&Match::b), format_ratio(*ratio)});
    }
    return table;
  }

  [[nodiscard]] Table unmatched_table() const {
    Table table{{"file", "target", "case"}, "lll", {}, "Not matched"};
    const auto add = [&](const std::string& side, const Record& record, const Rows& leftovers) {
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
    add(names_.a, a_, matching_.only_in_a);
    add(names_.b, b_, matching_.only_in_b);
    return table;
  }

  /// Ends with one line, however long, for scripts and logs.
  [[nodiscard]] int pass_the_gate() const {
    const auto conclude = [&](int status, const std::string& line) {
      fmt::print("{}\n", options_.markdown ? "- " + escape_markdown(line) : printable(line));
      return status;
    };
    const Gate gate{a_, b_, matching_, verdicts_, names_, !options_.b_target.empty()};
    if (const auto objections = gate.objections(); !objections.empty())
      return conclude(kSlower, "FAILED: " + join(objections, "; "));
    if (matching_.pairings.empty()) throw InputError("--fail-if-slower has no cases to compare");
    if (const auto doubts = gate.doubts(); !doubts.empty())
      return conclude(kInconclusive, "INCONCLUSIVE: " + join(doubts, "; "));
    return conclude(
        kDone, fmt::format("PASSED: each of {}'s {} matched rows is at most {:g}% slower, and nothing was lost",
                           names_.b, matching_.matches().size(), 100 * (passing_limit(verdicts_.tolerance()) - 1)));
  }

  const CompareOptions& options_;
  Record a_;
  Record b_;
  RunNames names_;
  Matching matching_;
  Verdicts verdicts_;
};

}  // namespace

int compare_files(const CompareOptions& options) { return Comparison(options).run(); }

}  // namespace amasia
