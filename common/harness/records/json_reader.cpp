// Only the fields that every result file has had are required. Unknown ones are ignored.

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>

#include "amasia/error.hpp"
#include "files/whole_file.hpp"
#include "harness/records/json_fields.hpp"
#include "harness/records/launches.hpp"
#include "harness/records/record.hpp"

namespace amasia {
namespace {

Value read_value(const Json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number_integer()) return json.get<std::int64_t>();
  if (json.is_number()) return json.get<double>();
  if (json.is_array() && std::ranges::all_of(json, &Json::is_number_integer))
    return json.get<std::vector<std::int64_t>>();
  return json.is_string() ? json.get<std::string>() : json.dump();
}

Facts read_facts(const Json& json) {
  if (!json.is_object()) throw InputError("it must be an object");
  Facts facts;
  for (const auto& item : json.items()) facts.emplace_back(item.key(), read_value(item.value()));
  return facts;
}

double read_seconds(const Json& json) {
  const auto seconds = as<double>(json);
  if (seconds > 1e9 || (seconds > 0 && seconds < 1e-15)) throw InputError(json.dump() + " seconds is out of range");
  return seconds;
}

void read_time(const Json& row, const char* name, TimeKind kind, Result& result) {
  optional(row, name, result.*kind.samples, [&](const Json& json) {
    optional(json, "launch_medians", result.*kind.medians, list_of(read_seconds));
    return required(json, "samples", list_of(read_seconds));
  });
}

Link read_link(const Json& json) {
  Link link{required(json, "upload_bytes_per_second", as<double>),
            required(json, "download_bytes_per_second", as<double>), required(json, "latency_seconds", read_seconds)};
  optional(json, "both_ways_bytes_per_second", link.both_ways_bytes_per_second);
  return link;
}

std::vector<StageTime> read_stages(const Json& json) {
  std::vector<StageTime> stages;
  for (const auto& stage : json.items()) stages.push_back({stage.key(), read_seconds(stage.value())});
  return stages;
}

template <class Map, class Read>
auto by_name(Read read) {
  return [read](const Json& json) {
    if (!json.is_object()) throw InputError("it must be an object");
    Map all;
    for (const auto& item : json.items()) {
      if (!item.value().is_null()) all.emplace(item.key(), inside(item.key(), [&] { return read(item.value()); }));
    }
    return all;
  };
}

Agreement read_agreement(const Json& json) {
  Agreement agreement{required(json, "tolerance", as<double>), std::numeric_limits<double>::infinity(),  // JSON's null
                      required(json, "wrong_pixels", as<std::size_t>), required(json, "first_wrong", kText)};
  optional(json, "max_difference", agreement.max_difference);
  optional(json, "legs", agreement.legs);
  return agreement;
}

Energy read_energy(const Json& json) {
  Energy energy{required(json, "source", kText), required(json, "message", kText)};
  if (energy.unavailable.starts_with(kNotAvailable)) energy.unavailable.erase(0, kNotAvailable.size());
  if (!energy.is_measured()) return energy;
  energy.watts = required(json, "watts", as<double>);
  energy.joules_per_image = required(json, "joules_per_image", as<double>);
  return energy;
}

Status read_status(const Json& json) {
  for (const Status status : kStatuses) {
    if (json == name_of(status)) return status;
  }
  throw InputError(json.dump() + " is unknown");
}

void read_times(const Json& json, Result& result) {
  read_time(json, "compute_seconds", kCompute, result);
  read_time(json, "end_to_end_seconds", kEndToEnd, result);
  read_time(json, "streamed_seconds", kStreamed, result);
  optional(json, "link_seconds", result.link_seconds, read_seconds);
  optional(json, "stages", result.stages, read_stages);
  optional(json, "launch_stages", result.stage_launches,
           by_name<decltype(result.stage_launches)>(list_of(read_seconds)));
  optional(json, "ceilings", result.ceilings, by_name<Amounts>(as<double>));
  optional(json, "work", result.work, by_name<Amounts>(as<double>));
  optional(json, "least_bytes", result.least_bytes);
  optional(json, "copy_bytes_per_second", result.copy_bytes_per_second);
  if (result.copy_bytes_per_second > 0) result.cache = "cold";  // the only kind before the field was added
  optional(json, "launch_copy_bytes_per_second", result.copy_rates, list_of(as<double>));
  optional(json, "link", result.link, read_link);
  optional(json, "waiting_threads", result.waiting_threads, as<double>);
  optional(json, "cache", result.cache);
  optional(json, "timer", result.timer);
  optional(json, "timer_fault", result.timer_fault);
  optional(json, "scratch_bytes", result.scratch_bytes);
  optional(json, "energy", result.energy, read_energy);
  optional(json, "telemetry", result.telemetry, read_facts);
  std::vector<std::string> flags;
  optional(json, "flags", flags);
  result.flagged_as_starved = std::ranges::count(flags, "starved") > 0;
  result.unstaged = std::ranges::count(flags, "unstaged") > 0;
  result.throttled = std::ranges::count(flags, "throttled") > 0;
  result.shared_gpu = std::ranges::count(flags, "shared") > 0;
  result.outlier = std::ranges::count(flags, "outlier") > 0;
  if (!result.is_timed()) throw InputError("it has no compute times, and no status that says why");
}

CaseKey read_key(const Json& json) {
  CaseKey key{required(json, "algorithm", kText),
              {required(json, "rows", as<std::size_t>), required(json, "cols", as<std::size_t>)}};
  optional(json, "batch", key.frames);
  optional(json, "layout", key.layout, [](const Json& name) { return parse_layout(kText(name)); });
  optional(json, "options", key.options);
  if (json.value("options", Json()).is_string()) return key;
  // In a file of version 1.1 or earlier, only the label has the options as they were typed.
  const std::string start = key.label() + ", ";
  optional(json, "case", key.options);
  if ((key.options + ", ").starts_with(start)) key.options.erase(0, start.size());
  return key;
}

Target read_target(const Json& json) {
  Target target{.backend = required(json, "backend", kText), .index = 0};
  optional(json, "rank", target.place.rank, as<int>);
  optional(json, "device_index", target.index, as<int>);
  optional(json, "threads", target.threads);
  int asked = 0;
  optional(json, "threads_asked", asked);
  target.threads_withheld = std::max(0, asked - target.threads);
  return target;
}

Result read_result(const Json& json) {
  Result result{.key = read_key(json),
                .parameters = required(json, "parameters", read_facts),
                .target = read_target(json),
                .variant = required(json, "variant", kText),
                .device = required(json, "device", kText)};
  optional(json, "kernel_path", result.kernel_path);
  optional(json, "host", result.host);
  optional(json, "device_facts", result.device_facts, read_facts);
  optional(json, "input", result.input);
  optional(json, "input_checksum", result.input_checksum);
  optional(json, "message", result.message);
  optional(json, "agreement", result.agreement, read_agreement);

  result.status = Status::verified;
  optional(json, "status", result.status, read_status);
  if (!required(json, "verified", as<bool>) && result.status == Status::verified) result.status = Status::unverified;
  if (result.status == Status::verified || result.status == Status::unverified) {
    check_batch_size(result.key.batch_size());
    read_times(json, result);
  }
  return result;
}

/// Cross-checks and thumbnails refer to the rows' cases and targets by name. A name that no row has stands for itself.
class Names {
 public:
  explicit Names(const std::vector<Result>& rows) {
    for (const Result& row : rows) {
      cases_.emplace(row.key.label(), row.key);
      targets_.emplace(row.target.name(), row.target);
    }
  }

  [[nodiscard]] CaseKey key(const Json& json) const {
    const std::string label = required(json, "case", kText);
    return cases_.contains(label) ? cases_.at(label) : CaseKey{label};
  }

  [[nodiscard]] Target target(const Json& json, const char* field) const {
    const std::string name = required(json, field, kText);
    return targets_.contains(name) ? targets_.at(name) : Target{.backend = name};
  }

 private:
  std::map<std::string, CaseKey> cases_;
  std::map<std::string, Target> targets_;
};

CrossCheck read_cross_check(const Json& json, const Names& names) {
  const std::string variant = required(json, "variant", kText);
  CrossCheck check{names.key(json),
                   {names.target(json, "first"), variant},
                   {names.target(json, "second"), variant},
                   required(json, "agreement", read_agreement)};
  optional(json, "second_variant", check.second.variant);
  optional(json, "in_legs", check.in_legs);
  return check;
}

SkippedBackend read_skipped(const Json& json) {
  return {required(json, "backend", kText), required(json, "reason", kText)};
}

Thumbnails read_thumbnails(const Json& json, const Names& names) {
  return {names.key(json), required(json, "input", kText), required(json, "output", kText)};
}

}  // namespace

Record from_json(std::string_view text) {
  const Json json = parse_json(text);
  if (const int schema = required(json, "schema", as<int>); schema != kSchema) {
    throw InputError(fmt::format("its schema is {}, and this release reads schema {}{}", schema, kSchema,
                                 schema > kSchema ? ": it needs a newer one" : ""));
  }
  Record record{required(json, "machine", read_facts), required(json, "results", list_of(read_result))};
  optional(json, "complete", record.complete);
  optional(json, "settings", record.settings, read_facts);
  optional(json, "ranks", record.ranks, list_of(read_facts));
  optional(json, "scores", record.scores, list_of(read_facts));
  const Names names(record.results);
  optional(json, "cross_checks", record.cross_checks,
           list_of([&](const Json& item) { return read_cross_check(item, names); }));
  optional(json, "skipped_backends", record.skipped_backends, list_of(read_skipped));
  optional(json, "thumbnails", record.thumbnails,
           list_of([&](const Json& item) { return read_thumbnails(item, names); }));
  return record;
}

Record read_record(const std::filesystem::path& path) {
  const std::string text = read_file(path);
  return inside(fmt::format("'{}' is not a result file that can be read", path.string()),
                [&] { return from_json(text); });
}

}  // namespace amasia
