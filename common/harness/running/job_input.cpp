#include "harness/running/job_input.hpp"

#include "core/host_memory.hpp"

namespace amasia {

std::size_t working_bytes(const Problem& problem, Reference reference) {
  return problem.input.bytes() + 2 * problem.output.bytes() +
         (reference == Reference::none ? 0 : problem.reference_shape().bytes()) +
         (reference == Reference::computed ? problem.reference_scratch_bytes : 0);
}

AnyImage make_input(Case& task, Reference reference, Timeline& timeline, const InputNotes& notes) {
  const SampleType type = task.algorithm->configure(task.arguments).input_type;
  const auto admit = [&](Size own) {
    if (task.size == Size{}) task.size = own;
    const Problem problem = task.problem();
    require_host_memory(problem.input.bytes() + working_bytes(problem, reference));
  };
  if (task.size != Size{}) admit(task.size);
  std::string conversion;
  std::string advice;
  const ReadOptions options{.conversion = notes.say_conversion ? &conversion : nullptr,
                            .advice = notes.say_advice ? &advice : nullptr};
  AnyImage images = load(task.source, {task.size, type, task.frames}, {.options = options, .admit = admit});
  if (!conversion.empty()) notes.say_conversion(conversion);
  if (!advice.empty()) notes.say_advice(advice);
  if (!task.source.file.empty()) task.problem().check_input(images);
  timeline.close("reading");
  images = resize(std::move(images), {task.frames, task.size});
  timeline.close("resizing");
  return images;
}

}  // namespace amasia
