#include "harness/program/worker.hpp"

#include <sys/prctl.h>

#include <csignal>

#include "build_info.hpp"
#include "core/host/host_memory.hpp"
#include "core/text/parse.hpp"
#include "harness/program/exit_status.hpp"
#include "harness/program/shape_trials.hpp"
#include "harness/program/suite_link.hpp"
#include "harness/records/machine.hpp"
#include "harness/running/job_input.hpp"
#include "harness/running/job_run.hpp"

namespace amasia {
namespace {

void send_record(const Record& record) { send(Message::answer, to_json(record)); }
void send_progress(const std::string& line) { send(Message::progress, line); }

Offer offer_of(const Binary& binary) {
  Offer offer{std::string(build::kVersion), binary.algorithm.name, binary.backend.name,
              binary.backend.tunable.has_value()};
  for (const Implementation& one : binary.implementations())
    offer.variants.push_back({one.variant, name_of(one.form.sample)});
  return offer;
}

/// A record with one blank result for each device, or with the reason that there is none.
Record list_devices(const Backend& backend) {
  Record record;
  try {
    for (const DeviceInfo& device : backend.devices()) describe_device(device, record.results.emplace_back());
  } catch (const DeviceError& error) {
    record.skipped_backends.push_back({backend.name, error.what()});
  }
  return record;
}

/// Answers with no result, or with one that says how much memory was lacking.
void save_reference(Case task, const std::string& path) {
  send(Message::preparing);
  Record answer;
  try {
    Timeline unused;
    const AnyImage input = make_input(task, Reference::computed, unused);
    write_samples(path, compute_reference(task.problem(), input, send_progress));
  } catch (const OutOfHostMemory& error) {
    answer.results = {{.status = Status::skipped, .message = error.what()}};
  }
  send_record(answer);
}

/// Why the job's device refuses its tuning, or "".
std::string fault_of_tuning(const Job& job, const Backend& backend) {
  const Device device = backend.open(job.device, job.threads);
  try {
    if (backend.tunable) backend.tunable->configure(device, job.kernels);
    return "";
  } catch (const InputError& error) {
    return error.what();
  }
}

Job row_job(const Binary& binary, const Arguments& arguments) {
  Job job = parse_job(binary.algorithm, arguments);
  const auto take = [&](const char* name, std::size_t& count) {
    if (const std::string* text = given(arguments, name))
      count = static_cast<std::size_t>(parse_integer(name, *text, 1, 1'000'000));
  };
  take("fewest-samples", job.timing.repetition.fewest);
  take("most-samples", job.timing.repetition.most);
  return job;
}

Client client_for(const Arguments& arguments) {
  // The suite has all but the times and the verdict from a row's first launch.
  const bool is_first = !arguments.contains("again");
  return {.take_output =
              [=](const AnyImage& output, Status) {
                if (is_first) write_samples(given_or(arguments, "samples"), output);
              },
          .take_record = send_record,
          .wants_details = is_first,
          .say_progress = send_progress,
          .variant_is_working = [](bool is_working) { send(is_working ? Message::working : Message::preparing); },
          .before_timing = [] { ask(Message::ready); },
          .known_ceilings =
              [=](const DeviceInfo& device) {
                Amounts known;
                for (const auto& [name, rate] : kResources) {
                  if (const std::string* text = given(arguments, ceiling_option(name, device.threads)))
                    known.emplace(name, parse_number("a ceiling", *text));
                }
                return known;
              },
          .saved_reference = [=](Shape shape) { return read_samples(given_or(arguments, "reference"), shape); }};
}

}  // namespace

int run_worker(const Binary& binary, std::span<const char* const> words) {
  // If the suite is killed, its worker must not go on to disturb the next run.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const std::string request = words.empty() ? "" : words.front();
  Arguments arguments;
  for (const std::string_view word : words) {
    const std::size_t sign = word.find('=');
    if (sign != std::string_view::npos) arguments.emplace(word.substr(0, sign), word.substr(sign + 1));
  }

  if (request == "offer") {
    send(Message::answer, to_text(offer_of(binary)));
  } else if (request == "devices") {
    send_record(list_devices(binary.backend));
  } else if (request == "reference") {
    save_reference(parse_job(binary.algorithm, arguments).task, given_or(arguments, "samples"));
  } else if (request == "row") {
    run_job(row_job(binary, arguments), binary.backend, client_for(arguments));
  } else if (request == "check-tuning") {
    send(Message::answer, fault_of_tuning(parse_job(binary.algorithm, arguments), binary.backend));
  } else if (request == "tune") {
    send(Message::answer,
         try_shapes(parse_job(binary.algorithm, arguments), binary.backend, given_or(arguments, "reference")));
  } else {
    throw InputError(std::string(kWorkerFlag) + " is for 'amasia run' alone");
  }
  return kDone;
}

}  // namespace amasia
