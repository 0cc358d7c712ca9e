// docs/results.md describes each field. A release may add fields, but never changes one.

#include <algorithm>

#include "harness/records/flags.hpp"
#include "harness/records/json.hpp"
#include "harness/records/launches.hpp"
#include "harness/records/record.hpp"

namespace amasia {
namespace {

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
  JsonMembers members;
  for (const auto& [name, value] : facts)
    members.emplace_back(name, std::visit([](const auto& typed) { return Json(typed); }, value));
  return object_of(std::move(members));
}

Json write_times(const Result& row, TimeKind kind) {
  const Samples& samples = row.*kind.samples;
  if (samples.empty()) return {};
  return {{"median", median(samples)},
          {"spread", spread(samples)},
          {"launch_medians", launch_medians(row, kind)},
          {"samples", samples}};
}

Json write_link(const Link& link) {
  return {{"upload_bytes_per_second", link.upload_bytes_per_second},
          {"download_bytes_per_second", link.download_bytes_per_second},
          {"latency_seconds", link.latency_seconds},
          {"both_ways_bytes_per_second", link.both_ways_bytes_per_second}};
}

Json write_agreement(const Agreement& agreement) {
  return {{"tolerance", agreement.tolerance},
          {"max_difference", agreement.max_difference},
          {"wrong_pixels", agreement.wrong_pixels},
          {"first_wrong", agreement.first_wrong},
          {"legs", agreement.legs}};
}

Json write_energy(const Energy& energy) {
  const bool measured = energy.is_measured();
  return {{"source", energy.source},
          {"joules_per_image", measured ? Json(energy.joules_per_image) : Json()},
          {"watts", measured ? Json(energy.watts) : Json()},
          {"message", measured ? "" : std::string(kNotAvailable) + energy.unavailable}};
}

Json write_result(const Result& result) {
  const std::optional<Bound> bound = result.bound();
  JsonMembers stages;
  for (const StageTime& stage : result.stages) stages.emplace_back(stage.name, stage.seconds);
  return {{"algorithm", result.key.algorithm},
          {"backend", result.target.backend},
          {"variant", result.variant},
          {"kernel_path", result.kernel_path},
          {"device", result.device},
          {"device_index", result.target.index.value_or(0)},
          {"threads", result.target.threads},
          {"threads_asked", result.target.threads_asked()},
          {"rank", or_null(result.place().rank)},
          {"host", result.host},
          {"case", result.key.label()},
          {"options", result.key.options},
          {"rows", result.key.size.rows},
          {"cols", result.key.size.cols},
          {"batch", result.key.frames},
          {"layout", name_of(result.key.layout)},
          {"parameters", write_facts(result.parameters)},
          {"input", result.input},
          {"input_checksum", result.input_checksum},
          {"verified", result.status == Status::verified},
          {"status", name_of(result.status)},
          {"message", result.message},
          {"flags", flags_of(result)},
          {"agreement", result.agreement ? write_agreement(*result.agreement) : Json()},
          {"cache", result.cache},
          {"timer", result.timer},
          {"timer_fault", result.timer_fault},
          {"compute_seconds", write_times(result, kCompute)},
          {"end_to_end_seconds", write_times(result, kEndToEnd)},
          {"streamed_seconds", write_times(result, kStreamed)},
          {"link_seconds", or_null(result.link_seconds)},
          {"pixels_per_second", result.has_speed() ? Json(result.pixels_per_second()) : Json()},
          {"frames_per_second", result.has_speed() ? Json(result.frames_per_second()) : Json()},
          {"roofline_fraction", or_null(result.roofline_fraction())},
          {"least_bytes", result.least_bytes},
          {"copy_bytes_per_second", result.copy_bytes_per_second},
          {"launch_copy_bytes_per_second", launch_copy_rates(result)},
          {"link", result.link ? write_link(*result.link) : Json()},
          {"ceilings", result.ceilings},
          {"work", result.work},
          {"bound", bound ? Json(bound->verdict()) : Json()},
          {"bound_fraction", bound ? Json(bound->fraction) : Json()},
          {"waiting_threads", or_null(result.waiting_threads)},
          {"scratch_bytes", result.scratch_bytes},
          {"energy", result.energy ? write_energy(*result.energy) : Json()},
          {"stages", object_of(std::move(stages))},
          {"launch_stages", result.stage_launches},
          {"device_facts", write_facts(result.device_facts)},
          {"telemetry", write_facts(result.telemetry)}};
}

Json write_cross_check(const CrossCheck& check) {
  return {{"case", check.key.label()},
          {"variant", check.first.variant},
          {"first", check.first.target.name()},
          {"second", check.second.target.name()},
          {"second_variant", check.second.variant},
          {"in_legs", check.in_legs},
          {"agreement", write_agreement(check.agreement)}};
}

Json write_skipped(const SkippedBackend& skipped) { return {{"backend", skipped.backend}, {"reason", skipped.reason}}; }

Json write_thumbnails(const Thumbnails& pictures) {
  return {{"case", pictures.key.label()}, {"input", pictures.input}, {"output", pictures.output}};
}

}  // namespace

std::string to_json(const Record& record) {
  const Json json = {{"schema", kSchema},
                     {"complete", record.complete},
                     {"machine", write_facts(record.machine)},
                     {"settings", write_facts(record.settings)},
                     {"ranks", write_list(record.ranks, write_facts)},
                     {"scores", write_list(record.scores, write_facts)},
                     {"results", write_list(record.results, write_result)},
                     {"cross_checks", write_list(record.cross_checks, write_cross_check)},
                     {"skipped_backends", write_list(record.skipped_backends, write_skipped)},
                     {"thumbnails", write_list(record.thumbnails, write_thumbnails)}};
  return dump(json) + "\n";
}

std::string as_utf8(std::string_view text) {
  const bool is_ascii = std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
  return is_ascii ? std::string(text) : Json::parse(dump(text)).get<std::string>();
}

}  // namespace amasia
