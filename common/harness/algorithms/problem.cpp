#include "harness/algorithms/problem.hpp"

#include <cmath>
#include <cstring>

#include "core/host/parallel_rows.hpp"

namespace amasia {
namespace {

AnyImage joined_tables(const Problem& problem, const AnyImage& frames, const AfterStep& after_step) {
  std::vector<AnyImage> tables(frames.shape().frames);
  for_each_frame(frames.shape().batch_size(),
                 [&](std::size_t i) { tables[i] = problem.frame_reference(frames.frame(i), after_step); });
  std::vector<Object> all;
  for (unsigned frame = 0; frame < tables.size(); ++frame) {
    for (const Object& object : tables[frame].objects()) all.emplace_back(object).frame = frame;
  }
  return all;
}

}  // namespace

AnyImage Problem::reference(const AnyImage& frames, const AfterStep& after_step) const {
  const std::size_t count = frames.shape().frames;
  if (count == 1) return frame_reference(frames, after_step);
  if (output.is_table()) return joined_tables(*this, frames, after_step);
  AnyImage outputs(Shape{output.size, reference_type, count});
  for_each_frame(frames.shape().batch_size(), [&](std::size_t i) {
    std::memcpy(outputs.frame(i).bytes(), frame_reference(frames.frame(i), after_step).bytes(),
                outputs.shape().frame_bytes());
  });
  return outputs;
}

std::vector<double> Problem::tolerances(const AnyImage& frames) const {
  if (tolerance_at_255 == 0) return {tolerance};
  std::vector<double> each(frames.shape().frames);
  for_each_frame(frames.shape().batch_size(), [&](std::size_t i) {
    double largest = 0;
    frames.visit([&](auto view) {
      for (const double level : std::span(view.frame(i).data, view.size.frame.pixels()))
        largest = std::isfinite(level) ? std::max(largest, std::abs(level)) : largest;
    });
    each[i] = tolerance + tolerance_at_255 * largest / 255;
  });
  return each;
}

Problem problem_of(const AnyOperation& operation, Size size) {
  const Form& form = operation.form();
  Problem problem{.operation = operation,
                  .input = {size, form.inputs.front().type},
                  .output = {operation.output_sizes(size).front(), form.outputs.front().type},
                  .parameters = operation.facts(size)};
  // Results are matched by their parameters, so an operation's own type stays unnamed when it gains others.
  const std::vector<Form>& forms = operation.signature().forms;
  const bool has_own_type = forms.front().key.operation == forms.back().key.operation;
  if (!has_own_type || &form != forms.data()) problem.parameters.emplace_back("type", name_of(form.key.sample));
  return problem;
}

Amounts Problem::work_on(const DeviceInfo& device) const {
  Amounts all = work;
  all.emplace("memory", least_bytes);
  all.emplace("cache", all["memory"]);
  all.emplace("launch", passes);
  // The ceiling counts 16 bits at a time. Only a CPU can compare twice as many bytes.
  if (all.contains("min_max"))
    all["min_max"] *= static_cast<double>(std::max<std::size_t>(input.type.bytes, device.is_gpu ? 2 : 1)) / 2;
  return all;
}

Problem for_frames(Problem problem, std::size_t frames) {
  problem.input.frames = problem.output.frames = frames;
  check_batch_size(problem.input.batch_size());
  problem.least_bytes *= static_cast<double>(frames);
  for (auto& [name, amount] : problem.work) amount *= static_cast<double>(frames);
  if (frames > 1) problem.reference_scratch_bytes += problem.reference_shape().frame_bytes();
  problem.reference_scratch_bytes *= frames_at_once(problem.input.batch_size());
  return problem;
}

}  // namespace amasia
