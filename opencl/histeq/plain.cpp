#include <algorithm>

#include "opencl/histeq/stages.hpp"
#include "opencl/histeq/words.hpp"

namespace amasia::opencl {
namespace {

HisteqPasses plain_passes(Runtime& runtime, BatchSize size) {
  constexpr std::size_t kEnoughGroups = 1024;
  const Program program = runtime.compile({{"histeq/table.cl", "histeq/plain.cl"}});
  const Range counting = program.groups(std::min(size.frame.rows, ceil_div(kEnoughGroups, size.frames)), size.frames);
  return {program,
          [=, count = program.kernel("count_levels")](const Surface& input, const Surface& counts) {
            count(counting, input, counts);
          },
          [=, map = program.kernel("map_levels")](const Operands& images, Piece<std::uint8_t> tables) {
            map(program.pixels(size), images.input(), tables, images.output());
          }};
}

Pipeline plan_histogram(Runtime& runtime, const Histogram& /*histogram*/, BatchSize size) {
  return histogram_stages(plain_passes(runtime, size));
}

Pipeline plan_histeq(Runtime& runtime, const Histeq& /*histeq*/, BatchSize size, Workspace& workspace) {
  return histeq_stages(plain_passes(runtime, size), size, workspace);
}

}  // namespace

Implementations plain_histeq() { return implement(plan_histeq, plan_histogram, plain_word_histogram); }

}  // namespace amasia::opencl
