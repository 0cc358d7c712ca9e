#include <fmt/format.h>

#include <functional>
#include <string_view>

#include "core/text/text.hpp"
#include "harness/records/flags.hpp"
#include "harness/records/record.hpp"

namespace amasia {
namespace {

std::string text(std::string_view value) {
  // A spreadsheet would run a cell that begins like a formula.
  const bool like_formula = !value.empty() && std::string_view("=+-@\t\r").find(value[0]) != std::string_view::npos;
  std::string cell = like_formula ? "'" : "";
  for (const char letter : as_utf8(value)) cell.append(letter == '"' ? 2 : 1, letter);
  return cell.find_first_of(",\"\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

std::string number(std::optional<double> value) { return value ? fmt::format("{:.6g}", *value) : ""; }

std::string joined(const Facts& facts) {
  std::string all;
  for (const auto& [name, value] : facts) all += fmt::format("{}{}={}", all.empty() ? "" : " ", name, to_text(value));
  return all;
}

using NamedCells = std::vector<std::pair<std::string_view, std::string>>;

/// Scripts count on this order: new columns go at the end.
NamedCells cells_of(const Result& row, const std::string& label) {
  const bool timed = row.is_timed();
  const std::optional<int> rank = row.place().rank;
  const std::optional<Bound> bound = row.bound();
  const bool metered = row.energy && row.energy->is_measured();
  return {{"algorithm", text(row.key.algorithm)},
          {"case", text(row.key.label())},
          {"rows", fmt::to_string(row.key.size.rows)},
          {"cols", fmt::to_string(row.key.size.cols)},
          {"parameters", text(joined(row.parameters))},
          {"input", text(row.input)},
          {"backend", text(row.target.backend)},
          {"variant", text(row.variant)},
          {"device", text(row.device)},
          {"device_index", fmt::to_string(row.target.index.value_or(0))},
          {"threads", row.target.threads > 0 ? fmt::to_string(row.target.threads) : ""},
          {"status", name_of(row.status)},
          {"max_difference", row.agreement ? number(row.agreement->max_difference) : ""},
          {"compute_seconds", timed ? number(median(row.compute)) : ""},
          {"compute_spread", timed ? number(spread(row.compute)) : ""},
          {"samples", timed ? fmt::to_string(row.compute.size()) : ""},
          {"end_to_end_seconds", row.end_to_end.empty() ? "" : number(median(row.end_to_end))},
          {"pixels_per_second", row.has_speed() ? number(row.pixels_per_second()) : ""},
          {"roofline_fraction", number(row.roofline_fraction())},
          {"message", text(row.message)},
          {"cache", text(row.cache)},
          {"flags", join(flags_of(row), " ")},
          {"joules_per_image", metered ? number(row.energy->joules_per_image) : ""},
          {"watts", metered ? number(row.energy->watts) : ""},
          {"rank", rank ? fmt::to_string(*rank) : ""},
          {"host", text(row.host)},
          {"batch", fmt::to_string(row.key.frames)},
          {"layout", name_of(row.key.layout)},
          {"frames_per_second", row.has_speed() ? number(row.frames_per_second()) : ""},
          {"timer", text(row.timer)},
          {"threads_asked", row.target.threads > 0 ? fmt::to_string(row.target.threads_asked()) : ""},
          {"legs", row.agreement && row.is_in_legs() ? fmt::to_string(row.agreement->legs) : ""},
          {"launches", timed ? fmt::to_string(row.launches()) : ""},
          {"label", text(label)},
          {"kernel_path", text(row.kernel_path)},
          {"streamed_seconds", row.streamed.empty() ? "" : number(median(row.streamed))},
          {"link_seconds", number(row.link_seconds)},
          {"bound", bound ? text(bound->verdict()) : ""},
          {"bound_fraction", bound ? number(bound->fraction) : ""}};
}

}  // namespace

std::string to_csv(const Record& record) {
  std::string csv;
  const auto add_line = [&](const NamedCells& cells, auto part) {
    for (const auto& cell : cells) csv.append(std::invoke(part, cell)).push_back(',');
    csv.back() = '\n';
  };
  add_line(cells_of({}, ""), &NamedCells::value_type::first);
  for (const Result& row : record.results) add_line(cells_of(row, record.label()), &NamedCells::value_type::second);
  return csv;
}

}  // namespace amasia
