#pragma once

#include <algorithm>

#include "opencl/convert/source.hpp"
#include "opencl/runtime/chunks.hpp"
#include "opencl/runtime/shaped_kernel.hpp"

namespace amasia::opencl {

/// The tuned conversion. Its `Window` is a LevelWindow, or a Surface with a level for each frame, above which a mask is
/// white.
template <class From, class To, class Window>
std::function<void(const Surface& input, const Window&, const Surface& output)> converter(ShapedKernel& shape) {
  Constants constants;
  if (std::is_same_v<Window, Surface>) constants.emplace_back("IS_MASK", 1);
  if (shape.is_for_cpu()) {
    const Program program = shape.compile(convert_source<From, To>({{"convert/cpu.cl"}, constants}));
    return [=, cols = shape["strip_cols"], convert = program.kernel("convert")](
               const Surface& input, const Window& window, const Surface& output) {
      const Strips pieces = cut_into_strips(input.batch_size(), cols, 1);
      convert(program.items(pieces.count), input, output, pieces, window);
    };
  }
  static constexpr std::size_t kChunkPixels = 16 / std::max(sizeof(From), sizeof(To));
  const int in_flight = shape["in_flight"];
  constants.insert(constants.end(), {{"PIXELS", int{kChunkPixels}}, {"IN_FLIGHT", in_flight}});
  const Program program = shape.compile(convert_source<From, To>({{"runtime/chunks.cl", "convert/gpu.cl"}, constants}));
  return [=, convert = program.kernel("convert")](const Surface& input, const Window& window, const Surface& output) {
    const Runs runs = cut_into_chunks(input, output, kChunkPixels, is_aligned(output));
    convert(program.groups(rounds_of(runs, program, in_flight), input.frames), input, output, runs, window);
  };
}

inline ShapeSpace conversion_shapes(const char* name) {
  return {name,
          {"group=128 in_flight=4", "group=8 strip_cols=8192"},
          {gpu_group(), chunks_in_flight()},
          {cpu_group(), piece_cols()}};
}

}  // namespace amasia::opencl
