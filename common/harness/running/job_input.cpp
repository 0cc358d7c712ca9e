#include "harness/running/job_input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>

#include "core/host/host_memory.hpp"
#include "harness/running/output_kind.hpp"

namespace amasia {
namespace {

SampleType input_type_of(const Case& task) { return task.algorithm->configure(task.arguments).input_type; }

/// For a range that 8 bits would lose, in the input or in the output.
std::string way_to_keep_fractions(const Case& task, bool rounds_output) {
  std::string output = rounds_output ? "a .tif file as the --output" : "";
  if (input_type_of(task) == SampleType::f32) return output;
  if (!task.algorithm->takes(SampleType::f32)) return "";
  return rounds_output ? "--type f32 and " + output : "--type f32";
}

void check_output_holds(const OutputKind& kind, const std::string& output, std::size_t frames) {
  try {
    if (!output.empty()) kind.check_path(output, frames);
  } catch (const InputError& error) {
    throw InputError(fmt::format("it has {} frames, and --batch 1 takes the first alone: {}", frames, error.what()));
  }
}

}  // namespace

std::size_t working_bytes(const Problem& problem, Reference reference) {
  return problem.input.bytes() + 2 * problem.output.bytes() +
         (reference == Reference::none ? 0 : problem.reference_shape().bytes()) +
         (reference == Reference::computed ? problem.reference_scratch_bytes : 0);
}

AnyImage make_input(Case& task, Reference reference, Timeline& timeline, const InputContext& context) {
  const auto check_memory = [&] {
    const Problem problem = task.problem();
    require_host_memory(problem.input.bytes() + working_bytes(problem, reference));
  };
  const auto admit = [&](BatchSize own) {
    if (task.size == Size{}) task.size = own.frame;
    if (task.takes_all_frames) {
      task.frames = own.frames;
      check_output_holds(output_kind(*task.algorithm), context.output, task.frames);
    }
    check_memory();
  };
  if (task.size != Size{}) check_memory();
  std::string conversion;
  const bool has_words = input_type_of(task) == SampleType::u16;
  const bool rounds_output = !has_words && output_kind(*task.algorithm).has_levels && !context.output.empty() &&
                             holds_only_8_bits(context.output);
  const char* way_to_keep_words = task.algorithm->takes(SampleType::u16) ? "--type u16" : "";
  const std::size_t most_frames = task.takes_all_frames ? std::numeric_limits<std::size_t>::max() : task.frames;
  AnyImage images =
      load(task.source, {task.size, input_type_of(task), most_frames},
           {.options = {.conversion = &conversion},
            .admit = admit,
            .is_rounded_later = rounds_output,
            .remedies = {.fractions = way_to_keep_fractions(task, rounds_output), .words = way_to_keep_words}});
  if (!conversion.empty()) context.say_conversion(conversion);
  if (!task.source.file.empty()) {
    const std::size_t read = images.shape().frames;
    if (!task.takes_all_frames)
      context.say_frames(fmt::format("{} read from the file, {} made by rolling", read, task.frames - read));
    task.problem().check_input(images);
  }
  timeline.close("reading");
  images = resize(std::move(images), {task.frames, task.size});
  timeline.close("resizing");
  return images;
}

FileSummary check_file_of(const std::vector<Case>& cases) {
  std::map<std::pair<std::size_t, std::string>, std::vector<const Case*>> by_reading;
  for (const Case& task : cases) {
    if (!task.source.file.empty()) by_reading[{task.frames, name_of(input_type_of(task))}].push_back(&task);
  }
  FileSummary summary;
  for (const auto& [reading, readers] : by_reading) {
    try {
      const AnyImage images = load(readers.front()->source, {{}, input_type_of(*readers.front()), reading.first},
                                   {.options = {.conversion = &summary.conversion}});
      for (const Case* task : readers) task->problem().check_input(images);
      summary.checksum = checksum(images);
    } catch (const OutOfHostMemory&) {
      break;  // these rows, and those with more frames, will be skipped with the cause
    }
  }
  return summary;
}

}  // namespace amasia
