// docs/results.md describes each field. A release may add fields, but never changes one.

#include <nlohmann/json.hpp>

#include "harness/records/record.hpp"

namespace amasia {
namespace {

using Json = nlohmann::ordered_json;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

template <class Items, class Write>
Json write_list(const Items& items, Write write) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(write(item));
  return list;
}

Json write_facts(const Facts& facts) {
  Json json = Json::object();
  for (const auto& [name, value] : facts) json[name] = std::visit([](const auto& typed) { return Json(typed); }, value);
  return json;
}

Json write_samples(const Samples& samples) {
  if (samples.empty()) return {};
  return {{"median", median(samples)}, {"spread", spread(samples)}, {"samples", samples}};
}

Json write_agreement(const Agreement& agreement) {
  return {{"tolerance", agreement.tolerance},
          {"max_difference", agreement.max_difference},
          {"wrong_pixels", agreement.wrong_pixels},
          {"first_wrong", agreement.first_wrong}};
}

Json write_energy(const Energy& energy) {
  const bool measured = energy.is_measured();
  return {{"source", energy.source},
          {"joules_per_image", measured ? Json(energy.joules_per_image) : Json()},
          {"watts", measured ? Json(energy.watts) : Json()},
          {"message", measured ? "" : std::string(kNotAvailable) + energy.unavailable}};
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
          {"rank", or_null(result.rank)},
          {"host", result.host},
          {"case", result.label},
          {"rows", result.size.rows},
          {"cols", result.size.cols},
          {"parameters", write_facts(result.parameters)},
          {"input", result.input},
          {"input_checksum", result.input_checksum},
          {"verified", result.status == Status::verified},
          {"status", name_of(result.status)},
          {"message", result.message},
          {"flags", result.flags()},
          {"agreement", result.agreement ? write_agreement(*result.agreement) : Json()},
          {"cache", result.cache},
          {"compute_seconds", write_samples(result.compute)},
          {"end_to_end_seconds", write_samples(result.end_to_end)},
          {"pixels_per_second", result.is_timed() ? Json(result.pixels_per_second()) : Json()},
          {"roofline_fraction", or_null(result.roofline_fraction())},
          {"least_bytes", result.least_bytes},
          {"copy_bytes_per_second", result.copy_bytes_per_second},
          {"scratch_bytes", result.scratch_bytes},
          {"energy", result.energy ? write_energy(*result.energy) : Json()},
          {"stages", stages},
          {"device_facts", write_facts(result.device_facts)},
          {"telemetry", write_facts(result.telemetry)}};
}

Json write_cross_check(const CrossCheck& check) {
  return {{"case", check.label},
          {"variant", check.variant},
          {"first", check.first},
          {"second", check.second},
          {"agreement", write_agreement(check.agreement)}};
}

Json write_skipped(const SkippedBackend& skipped) { return {{"backend", skipped.backend}, {"reason", skipped.reason}}; }

Json write_thumbnails(const Thumbnails& pictures) {
  return {{"case", pictures.label}, {"input", pictures.input}, {"output", pictures.output}};
}

}  // namespace

std::string to_json(const Record& record) {
  const Json json = {{"schema", kSchema},
                     {"complete", record.complete},
                     {"machine", write_facts(record.machine)},
                     {"settings", write_facts(record.settings)},
                     {"ranks", write_list(record.ranks, write_facts)},
                     {"results", write_list(record.results, write_result)},
                     {"cross_checks", write_list(record.cross_checks, write_cross_check)},
                     {"skipped_backends", write_list(record.skipped_backends, write_skipped)},
                     {"thumbnails", write_list(record.thumbnails, write_thumbnails)}};
  // File names need not be UTF-8.
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace amasia
