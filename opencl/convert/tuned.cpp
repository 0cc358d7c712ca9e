#include <algorithm>

#include "opencl/convert/program.hpp"
#include "opencl/runtime/chunks.hpp"

namespace amasia::opencl {
namespace {

template <class From, class To>
Pipeline plan_convert(Runtime& runtime, const Convert<From, To>& settings, BatchSize size) {
  const std::size_t group = group_size(runtime.traits());
  const Window window = window_of(settings);
  if (runtime.traits().is_cpu) {
    const Program program = compile_convert<From, To>(runtime, {{"convert/cpu.cl"}, {}, group});
    return {{"convert", [=, convert = program.kernel("convert"), pieces = row_pieces(size)](const Operands& images) {
               convert(program.items(pieces.count), images.input, images.output, pieces, window);
             }}};
  }
  static constexpr std::size_t kChunkPixels = 16 / std::max(sizeof(From), sizeof(To));
  const Program program = compile_convert<From, To>(
      runtime, {{"runtime/chunks.cl", "convert/gpu.cl"}, {{"PIXELS", int{kChunkPixels}}}, group});
  return {{"convert", [=, convert = program.kernel("convert")](const Operands& images) {
             const Runs runs = cut_into_chunks(images.input, images.output, kChunkPixels, is_aligned(images.output));
             convert(program.groups(rounds_of(runs, program), size.frames), images.input, images.output, runs, window);
           }}};
}

}  // namespace

Implementations tuned_convert() {
  using std::uint16_t, std::uint8_t;
  return implement(plan_convert<uint8_t, uint8_t>, plan_convert<uint16_t, uint8_t>, plan_convert<float, uint8_t>,
                   plan_convert<uint8_t, float>, plan_convert<uint16_t, float>, plan_convert<float, float>);
}

}  // namespace amasia::opencl
