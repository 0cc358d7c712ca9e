#include <algorithm>

#include "opencl/histeq/stages.hpp"

namespace amasia::opencl {
namespace {

HisteqPasses plain_passes(const Runtime& runtime, Size size) {
  static constexpr std::size_t kMostGroups = 1024;
  const Program program = runtime.compile({"histeq/table.cl", "histeq/plain.cl"});
  return {program,
          [size, count = program.kernel("count_levels")](const Surface& input, const Surface& counts) {
            count(line_of(std::min(size.rows, kMostGroups) * kLevels, kLevels), input, counts);
          },
          [size, map = program.kernel("map_levels")](const Operands& images, const Memory& table) {
            map(pixels_of(size), images.input, table, images.output);
          }};
}

Pipeline plan_histogram(Runtime& runtime, const Histogram& /*histogram*/, Size size) {
  return histogram_stages(plain_passes(runtime, size));
}

Pipeline plan_histeq(Runtime& runtime, const Histeq& /*histeq*/, Size size) {
  return histeq_stages(runtime, plain_passes(runtime, size), size);
}

}  // namespace

Implementations plain_histeq() { return implement(plan_histeq, plan_histogram); }

}  // namespace amasia::opencl
