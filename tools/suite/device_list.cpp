#include "tools/suite/device_list.hpp"

#include <fmt/format.h>

#include "core/text/format.hpp"
#include "core/text/parse.hpp"
#include "harness/program/exit_status.hpp"
#include "tools/suite/workers.hpp"
#include "tools/tables/table.hpp"

namespace amasia {

int print_devices() {
  const Catalogue catalogue{RunOptions()};
  const Record found = find_devices(catalogue, catalogue.backends(), 60);
  Table table{{"backend", "index", "memory", "units", "device"}, "lrrrl"};
  for (const Result& row : found.results) {
    const double memory = parse_number("the memory", text_of(row.device_facts, "memory_bytes"));
    table.rows.push_back({row.target.backend, std::to_string(row.target.index.value_or(0)), format_amount(memory, "B"),
                          text_of(row.device_facts, "compute_units"),
                          fmt::format("{} ({})", row.device, text_of(row.device_facts, "driver"))});
    if (!row.uuid().empty()) table.rows.back().back() += " " + row.uuid();
  }
  for (const auto& [backend, reason] : found.skipped_backends) table.rows.push_back({backend, "none: " + reason});
  fmt::print("{}", to_terminal(table));
  return found.complete ? kDone : kDeviceFailed;
}

}  // namespace amasia
