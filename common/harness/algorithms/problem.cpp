#include "harness/algorithms/problem.hpp"

#include <cstring>

#include "core/host/parallel_rows.hpp"

namespace amasia {

AnyImage Problem::reference(const AnyImage& frames, const AfterStep& after_step) const {
  const std::size_t count = frames.shape().frames;
  if (count == 1) return frame_reference(frames, after_step);
  AnyImage outputs(Shape{output.size, reference_type, count});
  for_each_frame(frames.shape().batch_size(), [&](std::size_t i) {
    std::memcpy(outputs.frame(i).bytes(), frame_reference(frames.frame(i), after_step).bytes(),
                outputs.shape().frame_bytes());
  });
  return outputs;
}

Problem problem_of(const AnyOperation& operation, Size size) {
  const Form& form = operation.form();
  Problem problem{.operation = operation,
                  .input = {size, form.inputs.front().type},
                  .output = {operation.output_sizes(size).front(), form.outputs.front().type},
                  .parameters = operation.facts(size)};
  if (operation.signature().forms.size() > 1) problem.parameters.emplace_back("type", name_of(form.key.sample));
  return problem;
}

Problem for_frames(Problem problem, std::size_t frames) {
  problem.input.frames = problem.output.frames = frames;
  check_batch_size(problem.input.batch_size());
  problem.least_bytes *= static_cast<double>(frames);
  if (frames > 1) problem.reference_scratch_bytes += problem.reference_shape().frame_bytes();
  problem.reference_scratch_bytes *= frames_at_once(problem.input.batch_size());
  return problem;
}

}  // namespace amasia
