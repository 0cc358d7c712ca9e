#pragma once

#include "amasia/histeq.hpp"
#include "core/kernels/histeq_math.hpp"
#include "opencl/runtime/backend.hpp"

namespace amasia::opencl {

/// A variant's two passes over the image. `program` includes histeq/table.cl.
struct HisteqPasses {
  Program program;
  std::function<void(const Surface& input, const Surface& counts)> add_counts;
  std::function<void(const Operands& images, const Memory& table)> map;
};

inline Pipeline histogram_stages(const HisteqPasses& passes) {
  return {{"histogram", [passes, clear = passes.program.kernel("clear_counts")](const Operands& images) {
             clear(line_of(kLevels, kLevels), images.output);
             passes.add_counts(images.input, images.output);
           }}};
}

inline Pipeline histeq_stages(Runtime& runtime, const HisteqPasses& passes, Size size) {
  const OwnedSurface counts = runtime.allocate_image(Size{1, kLevels}, sizeof(cl_uint));
  runtime.fill(counts.memory.get(), 0, kLevels * sizeof(cl_uint));
  const Memory table = runtime.allocate(kLevels);
  const auto count = [=](const Operands& images) { passes.add_counts(images.input, counts.surface); };
  const auto map = [=, build_table = passes.program.kernel("build_table")](const Operands& images) {
    build_table(line_of(kLevels, kLevels), counts.memory, static_cast<cl_uint>(size.pixels()), table);
    passes.map(images, table);
  };
  return {{"histogram", count}, {"mapping", map}};
}

}  // namespace amasia::opencl
