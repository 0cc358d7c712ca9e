#include "tools/tune/outcome.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/text/format.hpp"

namespace amasia {
namespace {

/// Null, unless a shape has been timed.
const Search* measured_search(const CaseTuner& tuner) {
  const std::optional<Search>& search = tuner.search();
  return search && search->result().default_seconds > 0 ? &*search : nullptr;
}

}  // namespace

Table gain_table(std::span<const CaseTuner> tuners) {
  Table table{{"case", "tried", "failed", "default", "best", "gain", "shape"}, "lrrrrrl"};
  std::string last_heading;
  for (const CaseTuner& tuner : tuners) {
    const std::string heading = fmt::format("{}: {}", tuner.device().target.name(), tuner.device().device);
    if (std::exchange(last_heading, heading) != heading) table.rows.push_back({heading});
    const Search* search = measured_search(tuner);
    if (search != nullptr) {
      const TunedShape& best = search->result();
      table.rows.push_back({tuner.label(), std::to_string(search->tried()), std::to_string(tuner.failures()),
                            format_seconds(best.default_seconds), format_seconds(best.seconds),
                            fmt::format("{:.2f}x", best.default_seconds / best.seconds),
                            best.shape ? to_text(*best.shape) : "the default"});
    }
    if (!tuner.obstacle().empty()) {
      table.rows.push_back({tuner.label(), tuner.obstacle()});
    } else if (search == nullptr) {
      table.rows.push_back(
          {tuner.label(), tuner.is_repeat() ? "an earlier case has its kernel and size" : "no shape was timed"});
    }
  }
  return table;
}

detail::TuningFile tuning_file(std::span<const CaseTuner> tuners, bool was_portable) {
  detail::TuningFile file;
  for (const CaseTuner& tuner : tuners) {
    const Search* search = measured_search(tuner);
    if (search == nullptr) continue;
    const Result& device = tuner.device();
    if (!file.has(device.device))
      file.devices.push_back({device.device, text_of(device.device_facts, "driver"), was_portable});
    file.devices.back().shapes.emplace_back(search->result()).case_label = tuner.label();
  }
  return file;
}

}  // namespace amasia
