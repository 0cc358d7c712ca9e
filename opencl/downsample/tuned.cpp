#include "amasia/downsample.hpp"
#include "core/kernels/blur.hpp"
#include "opencl/runtime/backend.hpp"

namespace amasia::opencl {
namespace {

Pipeline streaming(Runtime& runtime, const Blur& blur, bool is_float, Size output) {
  const int outputs = streaming_outputs(blur.factor, !is_float);
  const Program program = runtime.compile({"downsample/samples.cl", "downsample/streaming.cl"},
                                          {{"IS_FLOAT", int{is_float}}, {"FACTOR", blur.factor}, {"OUTPUTS", outputs}});
  const std::size_t items = runtime.traits().compute_units * (is_float ? 768 : 512);
  const Strips strips = cut_into_strips(output, outputs, rows_for_one_wave(output, outputs, items));
  const Range range = line_of(strips.count, group_size(runtime.traits()));
  return {{"downsample", [=, kernel = KernelByAlignment(program, "downsample"), weights = StreamingWeights(blur)](
                             const Operands& images) { kernel(range, images.input, images.output, strips, weights); }}};
}

/// cpu.cl and tiled.cl, which take the same arguments.
Pipeline general(Runtime& runtime, const Blur& blur, bool is_float, Size output) {
  constexpr int kTiledGroup = 256;
  constexpr int kCpuPieceCols = 2048;
  const bool is_cpu = runtime.traits().is_cpu;
  const bool is_common = is_cpu && (blur.factor <= 4 || blur.factor == 8);
  const Program program = runtime.compile(
      {"downsample/samples.cl", is_cpu ? "downsample/cpu.cl" : "downsample/tiled.cl"},
      {{"IS_FLOAT", int{is_float}}, {"FACTOR", is_common ? blur.factor : 0}, {"LARGEST_RADIUS", kLargestRadius}});
  const Strips strips = is_cpu
                            ? cut_into_strips(output, kCpuPieceCols / blur.factor / 16 * 16, 1)
                            : cut_into_strips(output, (4 * kTiledGroup - 4 - 2 * blur.radius()) / blur.factor + 1, 4);
  const Range range = is_cpu ? line_of(strips.count, 1) : line_of(std::size_t{strips.count} * kTiledGroup, kTiledGroup);
  const Memory weights = upload_floats(runtime, blur.weights);
  return {{"downsample", [=, kernel = KernelByAlignment(program, "downsample", is_cpu)](const Operands& images) {
             kernel(range, images.input, images.output, strips, weights, blur.radius(), blur.factor);
           }}};
}

template <class T>
Pipeline plan_downsample(Runtime& runtime, const Downsample<T>& downsample, Size size) {
  const Blur blur = blur_of(downsample);
  const auto build = !runtime.traits().is_cpu && suits_streaming(blur, std::is_integral_v<T>) ? streaming : general;
  return build(runtime, blur, std::is_same_v<T, float>, downsample.output_size(size));
}

}  // namespace

Implementations tuned_downsample() { return implement(plan_downsample<std::uint8_t>, plan_downsample<float>); }

}  // namespace amasia::opencl
