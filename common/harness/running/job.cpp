#include "harness/running/job.hpp"

#include <limits>

#include "amasia/tuning_file.hpp"
#include "core/text/format.hpp"
#include "core/text/parse.hpp"

namespace amasia {

std::vector<Option> kernel_options() {
  return {{"tuning", "FILE", "OpenCL work shapes from 'amasia tune'"},
          {"portable", "", "Standard OpenCL C alone, with no vendor's instructions"}};
}

Job parse_job(const Algorithm& algorithm, const Arguments& arguments) {
  Case task{&algorithm, only(algorithm.options, arguments)};
  task.source = {.file = given_or(arguments, "input"),
                 .pattern = std::string(find_pattern(given_or(arguments, "pattern", algorithm.default_pattern)).name),
                 .seed = parse_seed(arguments),
                 .levels = checked_levels(arguments)};
  if (task.source.file.empty()) task.size = algorithm.default_size;
  if (const auto* text = given(arguments, "size")) task.size = parse_size(*text);
  task.takes_all_frames = !task.source.file.empty();
  apply_batch_options(arguments, task);

  Job job{.task = task,
          .variant = given_or(arguments, "variant"),
          .timing = parse_timing(arguments),
          .once = arguments.contains("once"),
          .verify = !arguments.contains("no-verify")};
  if (const auto* text = given(arguments, "device")) job.device = parse_integer("--device", *text, 0, 9999);
  if (const auto* text = given(arguments, "threads")) job.threads = parse_integer("--threads", *text, 1, kMostThreads);
  if (const auto* path = given(arguments, "tuning")) job.kernels.tuning = read_tuning(*path);
  job.kernels.portable = arguments.contains("portable");
  return job;
}

Arguments arguments_for(const Case& task) {
  Arguments arguments = task.arguments;
  arguments.insert({{"input", task.source.file},
                    {"pattern", task.source.pattern},
                    {"seed", std::to_string(task.source.seed)},
                    {"size", format_size(task.size)},
                    {"batch", std::to_string(task.frames)},
                    {"layout", name_of(task.layout)}});
  if (!task.source.levels.empty()) arguments["levels"] = task.source.levels;
  return arguments;
}

std::uint64_t parse_seed(const Arguments& arguments) {
  const std::string* text = given(arguments, "seed");
  if (text == nullptr) return kDefaultSeed;
  return static_cast<std::uint64_t>(parse_integer("--seed", *text, 0, std::numeric_limits<std::int64_t>::max()));
}

}  // namespace amasia
