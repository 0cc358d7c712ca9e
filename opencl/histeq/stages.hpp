#pragma once

#include "amasia/histeq.hpp"
#include "core/kernels/histeq_math.hpp"
#include "opencl/runtime/backend.hpp"

namespace amasia::opencl {

/// A variant's two passes over the image. `program` includes histeq/table.cl.
struct HisteqPasses {
  Program program;
  std::function<void(const Surface& input, const Surface& counts)> add_counts;
  std::function<void(const Operands& images, Piece<std::uint8_t> tables)> map;
};

inline Pipeline histogram_stages(const HisteqPasses& passes) {
  const auto count = [passes, clear = passes.program.kernel("clear_counts")](const Operands& images) {
    clear(passes.program.groups(1, images.output().frames), images.output());
    passes.add_counts(images.input(), images.output());
  };
  return {{.name = "histogram", .run = count, .reads_output = true}};
}

inline Pipeline histeq_stages(const HisteqPasses& passes, BatchSize size, Workspace& workspace) {
  // Building the tables clears them again.
  const ImagePiece counts = workspace.zero_image<std::uint32_t>({size.frames, {1, kLevels}}, Packing::packed);
  const auto tables = workspace.scratch<std::uint8_t>(size.frames * kLevels);
  const auto count = [=](const Operands& images) { passes.add_counts(images.input(), counts.surface()); };
  const auto map = [=, build_tables = passes.program.kernel("build_tables")](const Operands& images) {
    build_tables(passes.program.groups(1, size.frames), counts.surface(), static_cast<cl_uint>(size.frame.pixels()),
                 tables);
    passes.map(images, tables);
  };
  return {{"histogram", count}, {"mapping", map}};
}

}  // namespace amasia::opencl
