#include "opencl/bilateral/source.hpp"

namespace amasia::opencl {
namespace {

Pipeline smoothing(const ByAlignment<Program>& programs, Range range, Strips strips, Falloff falloff) {
  return {{"bilateral", [=, kernels = kernels_of(programs, "bilateral")](const Operands& images) {
             kernels.suiting(images.input, images.output)(range, images.input, images.output, strips, falloff);
           }}};
}

template <class T>
Pipeline in_tiles(Runtime& runtime, const Bilateral<T>& bilateral, BatchSize size) {
  constexpr int kOwnRows = 8;
  Source source = bilateral_source(bilateral, "bilateral/tiles.cl");
  source.constants.emplace_back("OWN_ROWS", kOwnRows);
  const Program program = runtime.compile(source);
  const auto [cols, rows, frames] = program.pixels(size).group;
  const Strips tiles = cut_into_strips(size, static_cast<int>(cols), static_cast<int>(rows) * kOwnRows);
  return smoothing({program, program}, program.groups(tiles.count), tiles, falloff_of(bilateral));
}

template <class T>
Pipeline plan_bilateral(Runtime& runtime, const Bilateral<T>& bilateral, BatchSize size) {
  const Traits& device = runtime.traits();
  if (!device.is_cpu && bilateral.radius > kLargestRadiusInRegisters) return in_tiles(runtime, bilateral, size);
  const Strips strips =
      device.is_cpu ? cut_into_strips(size, 128, 32)
                    : quickest_strips(size, bilateral_strip_shape(bilateral.radius), 256 * device.compute_units);
  Source source = device.is_cpu ? bilateral_source(bilateral, "bilateral/cpu.cl", 1)
                                : bilateral_source(bilateral, "bilateral/strips.cl", group_size(device));
  source.constants.emplace_back("STRIP_COLS", strips.cols);
  if (device.is_cpu) source.constants.emplace_back("STRIP_ROWS", strips.rows);
  const auto programs = runtime.compile_by_alignment(source);
  return smoothing(programs, programs.aligned.items(strips.count), strips, falloff_of(bilateral));
}

}  // namespace

Implementations tuned_bilateral() { return implement(plan_bilateral<std::uint8_t>, plan_bilateral<float>); }

}  // namespace amasia::opencl
