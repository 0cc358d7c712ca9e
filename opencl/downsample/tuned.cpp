#include <algorithm>

#include "amasia/downsample.hpp"
#include "core/kernels/blur.hpp"
#include "core/kernels/blur_matrices.hpp"
#include "opencl/runtime/backend.hpp"

namespace amasia::opencl {
namespace {

Pipeline streaming(Runtime& runtime, const Blur& blur, bool is_float, BatchSize output) {
  const int outputs = streaming_outputs(blur.factor, !is_float);
  const int reach = streaming_reach(blur);
  const auto programs = runtime.compile_by_alignment(
      {{"downsample/samples.cl", "downsample/streaming.cl"},
       {{"IS_FLOAT", int{is_float}}, {"FACTOR", blur.factor}, {"REACH", reach}, {"OUTPUTS", outputs}},
       group_size(runtime.traits())});
  const std::size_t items = runtime.traits().compute_units * (is_float ? kMostStreams : 512);
  const ByAlignment<Strips> shapes{quickest_strips(output, {outputs, 2 * reach}, items),
                                   quickest_strips(output, {outputs, 2 * reach, kTallestUnalignedStream}, items)};
  return {{"downsample",
           [=, kernels = kernels_of(programs, "downsample"), weights = StreamingWeights(blur)](const Operands& images) {
             const Strips& strips = shapes.suiting(images.input, images.output);
             kernels.suiting(images.input, images.output)(programs.aligned.items(strips.count), images.input,
                                                          images.output, strips, weights);
           }}};
}

Pipeline by_matrices(Runtime& runtime, const Blur& blur, BatchSize output) {
  constexpr std::size_t kWarp = 32;
  constexpr int kSide = MatrixShape::kTileSide;
  const auto programs = runtime.compile_by_alignment({{"downsample/matrices.cl"}, {}, group_size(runtime.traits())});
  const MatrixShape shape(blur);
  const std::vector<std::uint8_t> weights = weight_matrices(blur);
  const Memory matrices = upload_bytes(runtime, std::as_bytes(std::span(weights)));
  const LocalBytes kept{static_cast<std::size_t>(shape.kept) * sizeof(cl_uint8) * programs.aligned.group()};
  const Strips strips = quickest_strips(output, {.cols = kSide, .warm_up = shape.warm_up(), .multiple = kSide},
                                        runtime.traits().compute_units * 20);
  return {{"downsample", [=, kernels = kernels_of(programs, "downsample")](const Operands& images) {
             kernels.suiting(images.input)(programs.aligned.items(strips.count * kWarp), images.input, images.output,
                                           strips, shape, matrices, kept);
           }}};
}

Pipeline tiled(Runtime& runtime, const Blur& blur, bool is_float, BatchSize output) {
  const auto programs =
      runtime.compile_by_alignment({{"downsample/samples.cl", "downsample/tiled.cl"}, {{"IS_FLOAT", int{is_float}}}});
  const TileShape shape(blur, output.frame.cols, runtime.traits().local_bytes);
  const Strips tiles = cut_into_strips(output, shape.outputs, kTiledRows);
  const std::size_t group = std::min(static_cast<std::size_t>(shape.threads), programs.aligned.group());
  const Memory weights = upload_floats(runtime, blur.weights);
  return {{"downsample", [=, kernels = kernels_of(programs, "downsample")](const Operands& images) {
             kernels.suiting(images.input)(line_of(tiles.count * group, group), images.input, images.output, tiles,
                                           weights, blur.radius(), blur.factor,
                                           tile_input_rows(blur.factor, blur.radius()), shape.threads,
                                           LocalBytes{tile_bytes(blur, shape.threads)});
           }}};
}

Pipeline on_cpu(Runtime& runtime, const Blur& blur, bool is_float, BatchSize output) {
  constexpr int kPieceCols = 2048;
  const bool is_common = blur.factor <= 4 || blur.factor == 8;
  const Program program = runtime.compile(
      {{"downsample/samples.cl", "downsample/cpu.cl"},
       {{"IS_FLOAT", int{is_float}}, {"FACTOR", is_common ? blur.factor : 0}, {"LARGEST_RADIUS", kLargestRadius}},
       1});
  const Strips pieces = cut_into_strips(output, kPieceCols / blur.factor / 16 * 16, 1);
  const Memory weights = upload_floats(runtime, blur.weights);
  return {{"downsample", [=, kernel = program.kernel("downsample")](const Operands& images) {
             kernel(program.items(pieces.count), images.input, images.output, pieces, weights, blur.radius(),
                    blur.factor);
           }}};
}

template <class T>
Pipeline plan_downsample(Runtime& runtime, const Downsample<T>& downsample, BatchSize size) {
  constexpr bool kIsFloat = std::is_same_v<T, float>;
  const Blur blur = blur_of(downsample);
  const BatchSize output(size.frames, downsample.output_size(size.frame));
  if (runtime.traits().is_cpu) return on_cpu(runtime, blur, kIsFloat, output);
  if (streaming_reach(blur) != 0) return streaming(runtime, blur, kIsFloat, output);
  if (runtime.traits().has_ptx && !kIsFloat) return by_matrices(runtime, blur, output);
  return tiled(runtime, blur, kIsFloat, output);
}

}  // namespace

Implementations tuned_downsample() { return implement(plan_downsample<std::uint8_t>, plan_downsample<float>); }

}  // namespace amasia::opencl
