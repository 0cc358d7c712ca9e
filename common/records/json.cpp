// The result file format. docs/results.md describes each field; a release may add fields but never changes one.

#include <fmt/core.h>

#include <limits>
#include <nlohmann/json.hpp>

#include "amasia/error.hpp"
#include "files/whole_file.hpp"
#include "records/record.hpp"

namespace amasia {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kSchema = 1;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json write_facts(const Facts& facts) {
  Json json = Json::object();
  for (const auto& [name, value] : facts) json[name] = std::visit([](const auto& typed) { return Json(typed); }, value);
  return json;
}

Value read_value(const Json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number_integer()) return json.get<std::int64_t>();
  if (json.is_number()) return json.get<double>();
  if (json.is_array()) return json.get<std::vector<std::int64_t>>();
  return json.get<std::string>();
}

Facts read_facts(const Json& json) {
  Facts facts;
  for (const auto& item : json.items()) facts.emplace_back(item.key(), read_value(item.value()));
  return facts;
}

Json write_samples(const Samples& samples) {
  if (samples.empty()) return {};
  return {{"median", median(samples)}, {"spread", spread(samples)}, {"samples", samples}};
}

Samples read_samples(const Json& json) { return json.is_null() ? Samples{} : json.at("samples").get<Samples>(); }

Json write_agreement(const Agreement& agreement) {
  return {{"tolerance", agreement.tolerance},
          {"max_difference", agreement.max_difference},
          {"wrong_pixels", agreement.wrong_pixels},
          {"first_wrong", agreement.first_wrong}};
}

Agreement read_agreement(const Json& json) {
  const Json& difference = json.at("max_difference");  // JSON has no infinity
  return {json.at("tolerance"),
          difference.is_null() ? std::numeric_limits<double>::infinity() : difference.get<double>(),
          json.at("wrong_pixels"), json.at("first_wrong")};
}

Status read_status(const std::string& name) {
  for (const Status status : kStatuses) {
    if (name_of(status) == name) return status;
  }
  throw InputError(fmt::format("unknown status '{}'", name));
}

Json write_result(const Result& result) {
  Json stages = Json::object();
  for (const StageTime& stage : result.stages) stages[stage.name] = stage.seconds;
  return {{"algorithm", result.algorithm},
          {"backend", result.backend},
          {"variant", result.variant},
          {"device", result.device},
          {"device_index", result.device_index},
          {"threads", result.threads},
          {"case", result.label},
          {"rows", result.size.rows},
          {"cols", result.size.cols},
          {"parameters", write_facts(result.parameters)},
          {"input", result.input},
          {"input_checksum", result.input_checksum},
          {"verified", result.status == Status::verified},
          {"status", name_of(result.status)},
          {"message", result.message},
          {"agreement", result.agreement ? write_agreement(*result.agreement) : Json()},
          {"compute_seconds", write_samples(result.compute)},
          {"end_to_end_seconds", write_samples(result.end_to_end)},
          {"pixels_per_second", result.is_timed() ? Json(result.pixels_per_second()) : Json()},
          {"roofline_fraction", or_null(result.roofline_fraction())},
          {"least_bytes", result.least_bytes},
          {"copy_bytes_per_second", result.copy_bytes_per_second},
          {"scratch_bytes", result.scratch_bytes},
          {"stages", stages},
          {"device_facts", write_facts(result.device_facts)}};
}

Result read_result(const Json& json) {
  Result result;
  result.algorithm = json.at("algorithm");
  result.backend = json.at("backend");
  result.variant = json.at("variant");
  result.device = json.at("device");
  result.device_index = json.at("device_index");
  result.threads = json.at("threads");
  result.label = json.at("case");
  result.size = {json.at("rows"), json.at("cols")};
  result.parameters = read_facts(json.at("parameters"));
  result.input = json.at("input");
  result.input_checksum = json.at("input_checksum");
  result.status = read_status(json.at("status"));
  result.message = json.at("message");
  if (!json.at("agreement").is_null()) result.agreement = read_agreement(json.at("agreement"));
  result.compute = read_samples(json.at("compute_seconds"));
  result.end_to_end = read_samples(json.at("end_to_end_seconds"));
  result.least_bytes = json.at("least_bytes");
  result.copy_bytes_per_second = json.at("copy_bytes_per_second");
  result.scratch_bytes = json.at("scratch_bytes");
  for (const auto& stage : json.at("stages").items()) result.stages.push_back({stage.key(), stage.value()});
  result.device_facts = read_facts(json.at("device_facts"));
  if (result.compute.empty() != result.end_to_end.empty()) throw InputError("a row has only one of its two times");
  return result;
}

Record read_whole(const Json& json) {
  if (json.at("schema") != kSchema) {
    throw InputError(
        fmt::format("its schema is {}, and this release reads schema {}", json.at("schema").dump(), kSchema));
  }
  Record record{.machine = read_facts(json.at("machine")), .complete = json.at("complete")};
  for (const Json& result : json.at("results")) record.results.push_back(read_result(result));
  for (const Json& check : json.at("cross_checks")) {
    record.cross_checks.push_back({check.at("case"), check.at("variant"), check.at("first"), check.at("second"),
                                   read_agreement(check.at("agreement"))});
  }
  for (const Json& skipped : json.at("skipped_backends")) {
    record.skipped_backends.push_back({skipped.at("backend"), skipped.at("reason")});
  }
  return record;
}

}  // namespace

std::string to_json(const Record& record) {
  Json json = {{"schema", kSchema},        {"complete", record.complete},   {"machine", write_facts(record.machine)},
               {"results", Json::array()}, {"cross_checks", Json::array()}, {"skipped_backends", Json::array()}};
  for (const Result& result : record.results) json["results"].push_back(write_result(result));
  for (const CrossCheck& check : record.cross_checks) {
    json["cross_checks"].push_back({{"case", check.label},
                                    {"variant", check.variant},
                                    {"first", check.first},
                                    {"second", check.second},
                                    {"agreement", write_agreement(check.agreement)}});
  }
  for (const auto& [backend, reason] : record.skipped_backends) {
    json["skipped_backends"].push_back({{"backend", backend}, {"reason", reason}});
  }
  // File names need not be UTF-8.
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

Record read_record(const std::filesystem::path& path) {
  const std::string text = read_file(path);
  try {
    return read_whole(Json::parse(text));
  } catch (const std::exception& error) {
    throw InputError(fmt::format("'{}' is not a result file that can be read: {}", path.string(), error.what()));
  }
}

}  // namespace amasia
