#include "tools/suite/workers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/running/job.hpp"

namespace amasia {
namespace {

struct Reply {
  Record record;
  std::string failure;

  [[nodiscard]] bool says(Status status) const {
    return record.results.size() == 1 && record.results[0].status == status;
  }
};

Reply ask_for_record(const Program& program, const std::string& request, const Arguments& options,
                     double timeout_seconds, const Listener& listener) {
  const auto [answer, failure] = run_worker_of(program, request, options, timeout_seconds, listener);
  try {
    return {from_json(answer.value_or("")), failure};
  } catch (const InputError& error) {
    return {{}, failure.empty() ? fmt::format("its answer cannot be read: {}", error.what()) : failure};
  }
}

/// The row, with the reason that its worker has no result.
Result explained(Result row, const Reply& reply, const Case& task, const ScratchFile& samples) {
  if (reply.says(Status::skipped)) {
    row.status = Status::skipped;
    row.message = reply.record.results[0].message;
    return row;
  }
  // Drivers and their compilers keep files there too.
  constexpr std::size_t kForDrivers = 1 << 20;
  samples.require_room(std::max(task.problem().reference_shape().bytes(), kForDrivers));
  row.status = Status::failed;
  row.message = reply.failure;
  return row;
}

}  // namespace

Ending run_worker_of(const Program& program, const std::string& request, const Arguments& options,
                     double timeout_seconds, const Listener& listener) {
  if (!program.failure.empty()) return {{}, program.failure};
  std::vector<std::string> command = {program.path, std::string(kWorkerFlag), request};
  for (const auto& [name, value] : options) command.push_back(fmt::format("{}={}", name, value));
  return run_child(command, timeout_seconds, listener);
}

Record find_devices(const Catalogue& catalogue, const std::vector<std::string>& backends, double timeout_seconds) {
  Record all;
  for (const std::string& backend : backends) {
    const Program* program = catalogue.program_for(backend);
    if (program == nullptr) {
      all.skipped_backends.push_back({backend, why_absent(backend)});
      continue;
    }
    const auto [found, failure] = ask_for_record(*program, "devices", {}, timeout_seconds, {});
    if (!failure.empty()) {
      all.skipped_backends.push_back({backend, "listing its devices failed: " + failure});
      all.complete = false;
      continue;
    }
    std::ranges::copy(found.results, std::back_inserter(all.results));
    std::ranges::copy(found.skipped_backends, std::back_inserter(all.skipped_backends));
  }
  return all;
}

std::optional<Result> Workers::save_reference(const Program& program, const ScratchFile& samples,
                                              const Listener& listener) const {
  Arguments options = arguments_for(task);
  options["samples"] = samples.path();
  const Reply reply = ask_for_record(program, "reference", options, timeout_seconds, listener);
  if (reply.failure.empty() && reply.record.results.empty()) return std::nullopt;
  Result excuse = explained({}, reply, task, samples);
  excuse.message = "no reference: " + excuse.message;
  return excuse;
}

Record Workers::run(const Turn& turn, Arguments options, const ScratchFile& samples, const Listener& listener) const {
  const Result& blank = turn.blank;
  options.merge(arguments_for(task));
  options.insert({{"variant", blank.variant},
                  {"device", std::to_string(blank.target.index.value_or(0))},
                  {"samples", samples.path()}});
  if (blank.target.threads > 0) options["threads"] = std::to_string(blank.target.threads);

  Reply reply = ask_for_record(*turn.program, "row", options, timeout_seconds, listener);
  if (reply.record.results.size() == 1 && (reply.failure.empty() || reply.says(Status::wrong))) {
    Result& row = reply.record.results.front();
    row.input = blank.input;
    row.target.place = blank.place();
    row.host = blank.host;
    return reply.record;
  }
  return {.results = {explained(blank, reply, task, samples)}};
}

}  // namespace amasia
