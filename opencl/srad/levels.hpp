#pragma once

#include <optional>

#include "core/kernels/srad_math.hpp"
#include "opencl/runtime/backend.hpp"

namespace amasia::opencl {

/// The pixels that a CPU's work-item takes at once.
inline constexpr unsigned kCpuLanes = 16;

/// Puts extraction and compression around `iterate`, which starts from J in the output image. It leaves J in `result`,
/// or else in that image. `program` includes srad/common.cl.
inline Pipeline between_extract_and_compress(Runtime& runtime, const Program& program, BatchSize size,
                                             const std::optional<ImagePiece>& result, Stage iterate,
                                             Workspace& workspace) {
  const Range pixels = program.pixels(
      {size.frames, {size.frame.rows, ceil_div(size.frame.cols, program.is_for_cpu() ? kCpuLanes : 1U)}});
  const std::size_t flag_bytes = size.frames * sizeof(cl_uint);
  const auto is_out_of_range = workspace.scratch<std::uint8_t>(flag_bytes);
  const auto extract = [=, &runtime, kernel = program.kernel("extract")](const Operands& images) {
    runtime.queue().fill(is_out_of_range.get(), 0, flag_bytes);
    kernel(pixels, images.input(), images.output(), kLeastSradLevel, kLargestSradLevel, kSradScale, is_out_of_range);
  };
  const auto compress = [=, kernel = program.kernel("compress")](const Operands& images) {
    kernel(pixels, result ? result->surface() : images.output(), images.output(), kSradScale, is_out_of_range);
  };
  iterate.reads_output = true;
  return {{"extract", extract}, std::move(iterate), {"compress", compress}};
}

}  // namespace amasia::opencl
