#include "opencl/histeq/words.hpp"

#include "core/planning/tiny_images.hpp"
#include "core/planning/word_pieces.hpp"

namespace amasia::opencl {
namespace {

template <class Count>
Pipeline after_clearing(const Program& program, const Count& count) {
  const auto run = [=, clear = program.kernel("clear_counts")](const Operands& images) {
    clear(line_of(images.output().size.cols, program.group(), images.output().frames), images.output());
    count(images.input(), images.output());
  };
  return {{.name = "histogram", .run = run, .reads_output = true}};
}

}  // namespace

Pipeline plain_word_histogram(Runtime& runtime, const Histogram& /*histogram*/, BatchOf<std::uint16_t> size) {
  const Program program = runtime.compile({{"histeq/words.cl"}});
  return after_clearing(program,
                        [=, count = program.kernel("count_each")](const Surface& input, const Surface& counts) {
                          count(program.pixels(size), input, counts);
                        });
}

Pipeline tuned_word_histogram(Runtime& runtime, const Histogram& histogram, BatchOf<std::uint16_t> size,
                              Workspace& workspace) {
  if (size.frame.pixels() < WordPieces::kFewestPixels) return plain_pipeline(runtime, histogram, size, workspace);
  const Traits& traits = runtime.traits();
  const Program program = runtime.compile({{"histeq/word_pieces.cl"}, {}, traits.is_cpu ? 1U : 1024U});
  const WordPieces pieces(size, traits.compute_units, traits.local_bytes);
  return after_clearing(runtime.compile({{"histeq/words.cl"}}), [=, count = program.kernel("count_pieces")](
                                                                    const Surface& input, const Surface& counts) {
    count(program.groups(pieces.in_frame, size.frames), input, counts,
          cut_into_chunks(input, input, 8, is_aligned(input)), pieces.window, LocalBytes{pieces.bytes()});
  });
}

}  // namespace amasia::opencl
