#include "harness/timing/streamed.hpp"

#include <cstring>

#include "core/host/stopwatch.hpp"
#include "core/streams/any_stream.hpp"
#include "harness/timing/pauses.hpp"

namespace amasia {

StreamedMeasurement measure_streamed(const Device& device, const Problem& problem, const std::string& variant,
                                     const AnyImage& input, const Repetition& repetition, bool is_long) {
  AnyStream stream(device, problem.operation, problem.input.size, variant, {.most_frames = problem.input.frames});
  stream.begin_call(problem.input.frames);
  const bool is_table = problem.output.is_table();
  const AnyImage image = is_table ? AnyImage() : AnyImage(problem.output);
  std::vector<Object> table;
  const std::array ports{HostPort{surface_of(input)},
                         is_table ? HostPort{.table = &table} : HostPort{surface_of(image)}};
  const auto time = [&] {
    table.clear();
    if (!is_table) std::memset(image.bytes(), kPoison, problem.output.bytes());
    const Stopwatch clock;
    stream.push(ports);
    stream.finish();
    return clock.elapsed();
  };

  if (!is_long) time();  // the warm-up
  Samples seconds;
  for (const Stopwatch clock; wants_another_pass(seconds.size(), repetition, clock.elapsed());)
    seconds.push_back(without_pauses(time));
  return {seconds, is_table ? AnyImage(std::move(table)) : image};
}

}  // namespace amasia
