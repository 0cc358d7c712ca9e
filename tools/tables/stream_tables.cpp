#include "tools/tables/stream_tables.hpp"

#include <algorithm>

#include "core/text/format.hpp"
#include "tools/tables/groups.hpp"

namespace amasia {
namespace {

double seconds_from_host(const Result* row) {
  return median(has_time(*row, kStreamed) ? row->streamed : row->end_to_end);
}

}  // namespace

Table stream_table(const Record& record) {
  Table table{{"target", "variant", "compute", "end to end", "streamed", "the link's limit", "over that"}, "llrrrrr"};
  const Rows streamed = rows_where(rows_of(record), [](const Result& row) { return has_time(row, kStreamed); });
  for (const Rows& same_case : group_by(streamed, &Result::key)) {
    table.rows.push_back({same_case.front()->key.label()});
    for (const Result* row : same_case) {
      const double limit = row->link_seconds.value_or(0);
      table.rows.push_back({row->target.name(), row->variant, format_seconds(median(row->compute)),
                            has_time(*row, kEndToEnd) ? format_seconds(median(row->end_to_end)) : "-",
                            format_seconds(median(row->streamed)), limit > 0 ? format_seconds(limit) : "-",
                            limit > 0 ? three_digits(median(row->streamed) / limit) + "x" : "-"});
    }
  }
  return table;
}

Table cpu_wins_table(const Record& record) {
  Table table{{"CPU", "takes", "GPU", "takes", "case"}, "lrlrl"};
  const Rows timed = rows_where(without_starved(rows_of(record)), [](const Result& row) {
    return is_verified(row) && (has_time(row, kStreamed) || has_time(row, kEndToEnd));
  });
  for (const Rows& rivals : group_by(timed, [](const Result& row) { return std::pair(row.key, row.place()); })) {
    const Rows gpus = rows_where(rivals, &Result::is_gpu);
    const Result* best = std::ranges::min(rivals, {}, seconds_from_host);
    if (gpus.empty() || best->is_gpu()) continue;
    const Result* gpu = std::ranges::min(gpus, {}, seconds_from_host);
    table.rows.push_back({entrant_name(*best), format_seconds(seconds_from_host(best)), entrant_name(*gpu),
                          format_seconds(seconds_from_host(gpu)), best->key.label()});
  }
  return table;
}

}  // namespace amasia
