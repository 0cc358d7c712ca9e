#include "opencl/histeq/words.hpp"

namespace amasia::opencl {
namespace {

template <class... Extras>
Pipeline counting(const Program& program, const char* kernel, Range range, Extras... extras) {
  const auto run = [=, clear = program.kernel("clear_counts"), count = program.kernel(kernel)](const Operands& images) {
    clear(line_of(images.output().size.cols, program.group(), images.output().frames), images.output());
    count(range, images.input(), images.output(), extras...);
  };
  return {{.name = "histogram", .run = run, .reads_output = true}};
}

}  // namespace

Pipeline plain_word_histogram(Runtime& runtime, const Histogram& /*histogram*/, BatchOf<std::uint16_t> size) {
  const Program program = runtime.compile({{"histeq/words.cl"}});
  return counting(program, "count_each", program.pixels(size));
}

Pipeline tuned_word_histogram(Runtime& runtime, const Histogram& /*histogram*/, BatchOf<std::uint16_t> size) {
  const Program program = runtime.compile({{"histeq/words.cl"}, {}, runtime.traits().is_cpu ? 1U : 512U});
  const Strips pieces = pieces_for_counting(size, runtime.traits().compute_units);
  return counting(program, "count_pieces", program.groups(pieces.count), pieces);
}

}  // namespace amasia::opencl
