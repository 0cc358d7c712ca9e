#include "tools/report/machine_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/text/format.hpp"
#include "core/text/text.hpp"

namespace amasia {
namespace {

using Column = std::pair<std::string, Facts>;

std::string in_words(std::string name) {
  for (const auto& [ending, unit] : {std::pair<std::string_view, const char*>{"_bytes", ""},
                                     {"_mhz", " (MHz)"},
                                     {"_celsius", " (°C)"},
                                     {"_watts", " (W)"}}) {
    if (name.ends_with(ending)) name.replace(name.size() - ending.size(), ending.size(), unit);
  }
  std::ranges::replace(name, '_', ' ');
  return name;
}

std::string readable(const std::string& name, const Value& value) {
  if (const bool* holds = std::get_if<bool>(&value)) return *holds ? "yes" : "no";
  const std::int64_t* number = std::get_if<std::int64_t>(&value);
  return number != nullptr && name.ends_with("_bytes") ? format_amount(static_cast<double>(*number), "B")
                                                       : to_text(value);
}

/// Facts down, and whatever has them across.
Table side_by_side(const std::string& title, const std::vector<Column>& columns) {
  Table table{{""}, std::string(columns.size() + 1, 'l'), {}, title};
  std::map<std::string, std::size_t> lines;
  for (const auto& [heading, facts] : columns) {
    table.header.push_back(heading);
    for (const auto& [key, value] : facts) {
      const auto [line, is_new] = lines.emplace(in_words(key), table.rows.size());
      if (is_new) table.rows.emplace_back(columns.size() + 1, "-").front() = line->first;
      table.rows[line->second][table.header.size() - 1] = readable(key, value);
    }
  }
  return table;
}

/// Each reading's range over the rows, or its different texts.
Facts telemetry_over(const Rows& rows) {
  std::map<std::string, std::set<Value>> readings;
  for (const Result* row : rows) {
    for (const auto& [name, value] : row->telemetry) readings[name].insert(value);
  }
  Facts ranges;
  for (const auto& fact :
       std::ranges::max(rows, {}, [](const Result* row) { return row->telemetry.size(); })->telemetry) {
    const std::set<Value>& seen = readings[fact.first];
    const bool is_range = std::holds_alternative<std::int64_t>(fact.second) && seen.size() > 1;
    std::vector<std::string> texts(seen.size());
    std::ranges::transform(seen, texts.begin(), [](const Value& value) { return to_text(value); });
    ranges.emplace_back(fact.first,
                        is_range ? fmt::format("{} to {}", texts.front(), texts.back()) : join(texts, "; "));
  }
  return ranges;
}

}  // namespace

std::vector<Table> machine_tables(const std::vector<NamedRecord>& records, const Record& all) {
  std::vector<Column> machines;
  std::vector<Column> settings;
  const std::vector<std::string> names = run_names(records);
  for (std::size_t i = 0; i < records.size(); ++i) {
    const auto& [file, record] = records[i];
    const std::string heading = records.size() > 1 ? fmt::format("{}: {}", names[i], file) : file;
    if (record.ranks.empty()) machines.emplace_back(heading, record.machine);
    for (std::size_t rank = 0; rank < record.ranks.size(); ++rank) {
      machines.emplace_back(fmt::format("{}, r{}", heading, rank), record.ranks[rank]);
    }
    settings.emplace_back(heading, record.settings);
  }
  std::vector<Table> tables = {side_by_side("Hosts and builds", machines), side_by_side("Settings", settings)};

  for (const Rows& same_place : group_by(rows_where(rows_of(all), &Result::is_timed), &Result::place)) {
    std::vector<Column> devices;
    for (const Rows& rows :
         group_by(same_place, [](const Result& row) { return std::pair(row.target.backend, row.target.index); })) {
      const Result& row = **std::ranges::max_element(rows, {}, [](const Result* one) { return one->target; });
      Facts facts = row.device_facts;
      facts.emplace(facts.begin(), "device", row.device);
      std::ranges::move(telemetry_over(rows), std::back_inserter(facts));
      devices.emplace_back(row.target.name(), facts);
    }
    std::string place = same_place.front()->place().prefix();
    if (!place.empty()) place.pop_back();
    tables.push_back(side_by_side(place.empty() ? "Devices" : "Devices of " + place, devices));
  }
  return tables;
}

}  // namespace amasia
