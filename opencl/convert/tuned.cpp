#include <algorithm>

#include "opencl/convert/source.hpp"
#include "opencl/runtime/chunks.hpp"
#include "opencl/runtime/shaped_kernel.hpp"

namespace amasia::opencl {

ShapeSpaces convert_shapes() {
  return {{"convert",
           {"group=128 in_flight=4", "group=8 strip_cols=8192"},
           {gpu_group(), chunks_in_flight()},
           {cpu_group(), piece_cols()}}};
}

namespace {

template <class From, class To>
Stage in_pieces(ShapedKernel& shape, LevelWindow window, BatchSize size) {
  const Program program = shape.compile(convert_source<From, To>({{"convert/cpu.cl"}}));
  const Strips pieces = cut_into_strips(size, shape["strip_cols"], 1);
  return {"convert", [=, convert = program.kernel("convert")](const Operands& images) {
            convert(program.items(pieces.count), images.input(), images.output(), pieces, window);
          }};
}

template <class From, class To>
Stage in_chunks(ShapedKernel& shape, LevelWindow window, BatchSize size) {
  static constexpr std::size_t kChunkPixels = 16 / std::max(sizeof(From), sizeof(To));
  const int in_flight = shape["in_flight"];
  const Program program = shape.compile(convert_source<From, To>(
      {{"runtime/chunks.cl", "convert/gpu.cl"}, {{"PIXELS", int{kChunkPixels}}, {"IN_FLIGHT", in_flight}}}));
  return {"convert", [=, convert = program.kernel("convert")](const Operands& images) {
            const Runs runs =
                cut_into_chunks(images.input(), images.output(), kChunkPixels, is_aligned(images.output()));
            convert(program.groups(rounds_of(runs, program, in_flight), size.frames), images.input(), images.output(),
                    runs, window);
          }};
}

template <class From, class To>
Pipeline plan_convert(Runtime& runtime, const Convert<From, To>& settings, BatchSize size) {
  ShapedKernel shape(runtime, {"convert", "", size});
  return shape.described(
      {(shape.is_for_cpu() ? in_pieces<From, To> : in_chunks<From, To>)(shape, window_of(settings), size)});
}

}  // namespace

Implementations tuned_convert() {
  return AllConversions::give_to([](auto... each) {
    return implement(plan_convert<typename decltype(each)::Input, OutputOf<decltype(each)>>...);
  });
}

}  // namespace amasia::opencl
