#include <fmt/format.h>

#include <algorithm>

#include "amasia/downsample.hpp"
#include "core/planning/blur.hpp"
#include "core/planning/blur_matrices.hpp"
#include "opencl/runtime/samples.hpp"
#include "opencl/runtime/shaped_kernel.hpp"

namespace amasia::opencl {

ShapeSpaces downsample_shapes() {
  const std::vector<ShapeParameter> streams = {
      gpu_group(), {"prefetch", {0, 1, 2, 3, 4}}, resident_items(), {"strip_rows", {16, 32, 64, 128, 256, 65536}}};
  const std::vector<ShapeParameter> pieces = {{"strip_cols", {512, 1024, 1536, 2048}}};
  return {{"downsample u8", {"group=128 items=512 prefetch=2 strip_rows=65536", "strip_cols=2048"}, streams, pieces},
          {"downsample u16", {"group=128 items=512 prefetch=2 strip_rows=65536", "strip_cols=2048"}, streams, pieces},
          {"downsample f32", {"group=128 items=768 prefetch=1 strip_rows=65536", "strip_cols=2048"}, streams, pieces},
          {"downsample tensor", {"group=128 items=640", "strip_cols=2048"}, {gpu_group(), resident_items()}, pieces},
          {"downsample tiles", {"group=256", "strip_cols=2048"}, {{"group", {32, 64, 128, 256}}}, pieces}};
}

namespace {

constexpr std::size_t kWarp = 32;

template <class T>
Pipeline streaming(ShapedKernel& shape, const Blur& blur, BatchSize output) {
  const int outputs = Blurring<T>::streaming_outputs(blur.factor);
  const int reach = streaming_reach(blur);
  const int steps_ahead = blur.factor <= 2 ? shape["prefetch"] : ceil_div(shape["prefetch"], 2);
  const auto programs = shape.compile_by_alignment(
      with_type<T>({{"downsample/samples.cl", "downsample/streaming.cl"},
                    {{"FACTOR", blur.factor}, {"REACH", reach}, {"OUTPUTS", outputs}, {"AHEAD", steps_ahead}}}));
  const auto strips_up_to = [&](int tallest) {
    return quickest_strips(output, {outputs, 2 * reach, std::min(tallest, shape["strip_rows"])},
                           shape.on_device("items"));
  };
  const ByAlignment<Strips> shapes{strips_up_to(kAnyHeight), strips_up_to(kTallestUnalignedStream)};
  return {{"downsample", [=, kernels = kernels_of(programs, "downsample"),
                          weights = streaming_weights(blur)](const Operands& images) {
             const Strips& strips = shapes.suiting(images.input(), images.output());
             kernels.suiting(images.input(), images.output())(programs.aligned.items(strips.count), images.input(),
                                                              images.output(), strips, weights);
           }}};
}

Pipeline by_matrices(ShapedKernel& shape, const Blur& blur, BatchSize output, Workspace& workspace) {
  constexpr int kSide = MATRIX_SIDE;
  const MatrixShape matrix = matrix_shape(blur);
  const std::size_t kept_bytes = static_cast<std::size_t>(matrix.kept) * sizeof(cl_uint8);  // by each work-item
  shape.limit_group(shape.runtime().traits().local_bytes / kept_bytes);
  const auto programs = shape.compile_by_alignment({{"downsample/matrices.cl"}});
  const Piece matrices = workspace.constants(weight_matrices(blur));
  const LocalBytes kept{kept_bytes * programs.aligned.group()};
  const Strips strips = quickest_strips(output, {.cols = kSide, .warm_up = warm_up_of(matrix), .multiple = kSide},
                                        shape.on_device("items") / kWarp);
  return {{"downsample", [=, kernels = kernels_of(programs, "downsample")](const Operands& images) {
             kernels.suiting(images.input())(programs.aligned.items(strips.count * kWarp), images.input(),
                                             images.output(), strips, matrix, matrices, kept);
           }}};
}

Pipeline whole_frames(ShapedKernel& shape, const std::vector<std::uint8_t>& weights, std::size_t frames,
                      Workspace& workspace) {
  const auto programs = shape.compile_by_alignment({{"downsample/matrices.cl"}});
  return {{"downsample", [=, matrices = workspace.constants(weights),
                          kernels = kernels_of(programs, "downsample_frames")](const Operands& images) {
             kernels.suiting(images.input())(programs.aligned.items(frames * kWarp), images.input(), images.output(),
                                             static_cast<cl_uint>(frames), matrices);
           }}};
}

template <class T>
Pipeline tiled(ShapedKernel& shape, const Blur& blur, BatchSize output, Workspace& workspace) {
  const auto programs = shape.compile_by_alignment(with_type<T>({{"downsample/samples.cl", "downsample/tiled.cl"}}));
  const TileShape tile(blur, output.frame.cols, shape.runtime().traits().local_bytes);
  const Strips tiles = cut_into_strips(output, tile.outputs, kTiledRows);
  const std::size_t group = std::min(static_cast<std::size_t>(tile.threads), programs.aligned.group());
  const Piece weights = workspace.constants(blur.weights);
  return {{"downsample", [=, kernels = kernels_of(programs, "downsample")](const Operands& images) {
             kernels.suiting(images.input())(line_of(tiles.count * group, group), images.input(), images.output(),
                                             tiles, weights, blur.radius(), blur.factor,
                                             tile_input_rows(blur.factor, blur.radius()), tile.threads,
                                             LocalBytes{tile_bytes(blur, tile.threads)});
           }}};
}

template <class T>
Pipeline on_cpu(ShapedKernel& shape, const Blur& blur, BatchSize output, Workspace& workspace) {
  const bool is_common = blur.factor <= 4 || blur.factor == 8;
  const Program program =
      shape.compile(with_type<T>({{"downsample/samples.cl", "downsample/cpu.cl"},
                                  {{"FACTOR", is_common ? blur.factor : 0}, {"LARGEST_RADIUS", kLargestRadius}}}));
  const Strips pieces = cut_into_strips(output, shape["strip_cols"] / blur.factor / 16 * 16, 1);
  const Piece weights = workspace.constants(blur.weights);
  return {{"downsample", [=, kernel = program.kernel("downsample")](const Operands& images) {
             kernel(program.items(pieces.count), images.input(), images.output(), pieces, weights, blur.radius(),
                    blur.factor);
           }}};
}

template <class T>
Pipeline plan_downsample(Runtime& runtime, const Downsample<T>& downsample, BatchSize size, Workspace& workspace) {
  const Blur blur = blur_of(downsample);
  const BatchSize output(size.frames, downsampled(size.frame, downsample.factor));
  const bool can_stream = streaming_reach(blur) != 0;
  const bool has_matrices = runtime.traits().has_ptx && Blurring<T>::kHasWholeWeights;
  const std::string type = name_of(SampleType::of<T>());
  const char* without_streams = has_matrices ? "tensor" : "tiles";
  ShapedKernel shape(runtime, {fmt::format("downsample {}", can_stream ? type : without_streams),
                               fmt::format("{}, factor {}, radius {}", type, blur.factor, blur.radius()), size});
  if (shape.is_for_cpu()) return shape.described(on_cpu<T>(shape, blur, output, workspace));
  if (const auto weights = has_matrices ? whole_frame_matrices(blur, size.frame) : std::nullopt)
    return shape.described(whole_frames(shape, *weights, size.frames, workspace));
  if (can_stream) return shape.described(streaming<T>(shape, blur, output));
  return shape.described(has_matrices ? by_matrices(shape, blur, output, workspace)
                                      : tiled<T>(shape, blur, output, workspace));
}

}  // namespace

Implementations tuned_downsample() { return implement(AMASIA_FOR_ALL_LEVELS(plan_downsample)); }

}  // namespace amasia::opencl
