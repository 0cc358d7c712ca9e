#pragma once

#include "amasia/histeq.hpp"
#include "core/kernels/histeq_math.hpp"
#include "opencl/runtime/backend.hpp"

namespace amasia::opencl {

/// A variant's two passes over the image. `program` includes histeq/table.cl.
struct HisteqPasses {
  Program program;
  std::function<void(const Surface& input, const Surface& counts)> add_counts;
  std::function<void(const Operands& images, const Memory& tables)> map;
};

inline Pipeline histogram_stages(const HisteqPasses& passes) {
  const auto count = [passes, clear = passes.program.kernel("clear_counts")](const Operands& images) {
    clear(passes.program.groups(1, images.output.frames), images.output);
    passes.add_counts(images.input, images.output);
  };
  return {{.name = "histogram", .run = count, .reads_output = true}};
}

inline Pipeline histeq_stages(Runtime& runtime, const HisteqPasses& passes, BatchSize size) {
  const OwnedSurface counts = runtime.allocate_image({size.frames, {1, kLevels}}, sizeof(cl_uint), Packing::packed);
  runtime.fill(counts.memory.get(), 0, counts.surface.span_bytes());
  const Memory tables = runtime.allocate(size.frames * kLevels);
  const auto count = [=](const Operands& images) { passes.add_counts(images.input, counts.surface); };
  const auto map = [=, build_tables = passes.program.kernel("build_tables")](const Operands& images) {
    build_tables(passes.program.groups(1, size.frames), counts.surface, static_cast<cl_uint>(size.frame.pixels()),
                 tables);
    passes.map(images, tables);
  };
  return {{"histogram", count}, {"mapping", map}};
}

}  // namespace amasia::opencl
