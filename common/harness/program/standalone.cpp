#include "harness/program/standalone.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "files/output_file.hpp"
#include "files/whole_file.hpp"
#include "harness/program/exit_status.hpp"
#include "harness/program/options.hpp"
#include "harness/program/summary.hpp"
#include "harness/running/job_run.hpp"
#include "harness/running/output_kind.hpp"

namespace amasia {
namespace {

void check_paths(const BinaryOptions& options) {
  output_kind(*options.job.task.algorithm).check_path(options.output, options.job.task.frames);
  refuse_to_destroy(options.output, options.job.task.source.file, "the input");
  refuse_to_destroy(options.output, options.tuning, "the tuning file");
  if (options.json.empty()) return;
  const std::string json = options.json == "-" ? "/dev/stdout" : options.json;
  check_writable(json);
  refuse_to_destroy(json, options.job.task.source.file, "the input");
  refuse_to_destroy(json, options.output, "the output");
  refuse_to_destroy(json, options.tuning, "the tuning file");
}

/// Sends to standard error whatever is printed from now on, by drivers and kernels too. Returns a path to what was
/// standard output.
std::string reserve_standard_output() {
  const int reserved = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  if (reserved < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
    throw InputError("--json - needs standard output and standard error to be open");
  return fmt::format("/dev/fd/{}", reserved);
}

}  // namespace

int run_standalone(const Binary& binary, int argc, const char* const* argv) {
  const std::optional<BinaryOptions> parsed = parse_binary_options(binary, argc, argv);
  if (!parsed) return kDone;
  BinaryOptions options = *parsed;
  check_paths(options);
  if (options.json == "-") options.json = reserve_standard_output();

  const auto save = [&](const AnyImage& output, Status status) {
    if (status != Status::wrong) save_output(options.output, output);
  };
  const auto report = [&](const Record& record) {
    const Result& result = record.results.front();
    // The record comes first, so that it is kept if the reader of the summary has gone.
    if (!options.json.empty()) write_file(options.json, {to_json(record)});
    if (result.status != Status::skipped) print_summary(result);
    if (result.status == Status::wrong) remark(fmt::format("The output is wrong: {}\n", result.message));
  };
  const Client client{
      .take_output = save,
      .take_record = report,
      .wants_details = !options.json.empty(),
      .say_progress = [](const std::string& line) { remark(line + "\n"); },
      .input_context = {[](const std::string& steps) { fmt::print("Converted:   {}\n", steps); },
                        [](const std::string& counts) { fmt::print("Batch:       {}\n", counts); }, options.output}};
  return run_job(options.job, binary.backend, client) == Status::wrong ? kWrongResult : kDone;
}

}  // namespace amasia
