#include <fmt/format.h>

#include "core/planning/bilateral_paths.hpp"
#include "core/planning/paired_strips.hpp"
#include "core/planning/tiny_images.hpp"
#include "opencl/bilateral/source.hpp"
#include "opencl/runtime/shaped_kernel.hpp"

namespace amasia::opencl {

ShapeSpaces bilateral_shapes() {
  const std::vector<ShapeParameter> for_cpu = {{"strip_cols", {32, 64, 128, 256, 512}},
                                               {"strip_rows", {8, 16, 32, 64}}};
  const std::vector<ShapeParameter> tiles = {gpu_group(), {"strip_rows", {1, 2, 4, 8, 16}}};
  const ShapeSpace::Constraint fits_private_memory{
      "a CPU's strip has at most 8192 pixels", [](const WorkShape& shape) {
        return !shape.is_for_cpu || shape.values.at("strip_cols") * shape.values.at("strip_rows") <= 8192;
      }};
  return {{"bilateral",
           {"group=128 items=256 strip_cols=8 strip_rows=256", "strip_cols=128 strip_rows=32"},
           {gpu_group(), {"strip_cols", {4, 8}}, resident_items(), {"strip_rows", {16, 32, 64, 128, 256, 512}}},
           for_cpu,
           {fits_private_memory}},
          {"bilateral tiles",
           {"group=256 strip_rows=8", "strip_cols=128 strip_rows=32"},
           tiles,
           for_cpu,
           {fits_private_memory}},
          {"bilateral small",
           {"group=256 strip_rows=2", "strip_cols=128 strip_rows=8"},
           tiles,
           for_cpu,
           {fits_private_memory}}};
}

namespace {

Pipeline smoothing(const ByAlignment<Program>& programs, Range range, Strips strips, Falloff falloff) {
  return {{"bilateral", [=, kernels = kernels_of(programs, "bilateral")](const Operands& images) {
             kernels.suiting(images.input(), images.output())(range, images.input(), images.output(), strips, falloff);
           }}};
}

template <class T>
Pipeline in_tiles(ShapedKernel& shape, const Bilateral<T>& bilateral, BatchSize size) {
  Source source = bilateral_source(bilateral, "bilateral/tiles.cl");
  constexpr std::size_t kMostBusyItems = 1024;  // on a compute unit
  const int own_rows = shape.finds_tiny(size, kMostBusyItems) ? 1 : shape["strip_rows"];
  source.constants.emplace_back("OWN_ROWS", own_rows);
  source.constants.emplace_back("HAS_SMALL_DISC", int{bilateral.radius <= kLargestRadiusInRegisters});
  const Program program = shape.compile(source);
  const auto [cols, rows, frames] = program.pixels(size).group;
  const Strips tiles = cut_into_strips(size, static_cast<int>(cols), static_cast<int>(rows) * own_rows);
  return smoothing({program, program}, program.groups(tiles.count), tiles, falloff_of(bilateral));
}

template <class T>
std::optional<Pipeline> in_pairs(Runtime& runtime, const Bilateral<T>& bilateral, BatchSize size, BatchSize call) {
  const std::size_t in_group = runtime.traits().local_bytes;
  // OpenCL does not say how many groups a compute unit holds. NVIDIA's have far more local memory than one may use.
  const std::size_t on_unit = runtime.traits().has_ptx ? std::size_t{220} << 10 : in_group;
  const auto plan = paired_strips_for(size, call, bilateral.radius, [&](int items, std::size_t bytes) {
    constexpr int kResidentItems = 512;
    const int groups = bytes > in_group ? 0 : std::min(kResidentItems / items, static_cast<int>(on_unit / bytes));
    return static_cast<unsigned>(groups * runtime.info().compute_units);
  });
  if (!plan) return std::nullopt;
  Source source = bilateral_source(bilateral, "bilateral/pairs.cl");
  source.is_for_cpu = false;
  const Program program = runtime.compile(source);
  const auto items = static_cast<std::size_t>(plan->threads);
  if (program.group() < items) return std::nullopt;
  const auto run = [=, plan = *plan, falloff = falloff_of(bilateral),
                    kernel = program.kernel("bilateral")](const Operands& images) {
    kernel(line_of(plan.groups * items, items), images.input(), images.output(), plan.strips, falloff,
           LocalBytes{plan.room_bytes});
  };
  return with_path({{"bilateral", run}}, fmt::format("{}, pairs, group={}", runtime.dialect(false), items));
}

template <class T>
Pipeline in_strips(ShapedKernel& shape, const Bilateral<T>& bilateral, BatchSize size) {
  const StripShape largest{
      .cols = shape["strip_cols"], .warm_up = bilateral.radius + 1, .tallest = shape["strip_rows"]};
  const Strips strips = shape.is_for_cpu() ? cut_into_strips(size, largest.cols, largest.tallest)
                                           : quickest_strips(size, largest, shape.on_device("items"));
  Source source = bilateral_source(bilateral, shape.is_for_cpu() ? "bilateral/cpu.cl" : "bilateral/strips.cl");
  source.constants.emplace_back("STRIP_COLS", strips.cols);
  if (shape.is_for_cpu()) source.constants.emplace_back("STRIP_ROWS", strips.rows);
  const auto programs = shape.compile_by_alignment(source);
  return smoothing(programs, programs.aligned.items(strips.count), strips, falloff_of(bilateral));
}

template <class T>
Pipeline plan_bilateral(Runtime& runtime, const Bilateral<T>& bilateral, BatchSize size, Workspace& workspace) {
  if (is_too_wide_to_scale(bilateral)) return plain_pipeline(runtime, bilateral, size, workspace);
  const BatchSize call = workspace.call().size_with(size.frame);
  const bool is_small = is_small_for_bilateral(call, runtime.traits().compute_units);
  const bool has_tiles = is_small || bilateral.radius > kLargestRadiusInRegisters;
  const char* with_tiles = is_small ? "bilateral small" : "bilateral tiles";
  ShapedKernel shape(runtime, {has_tiles ? with_tiles : "bilateral",
                               fmt::format("{}, radius {}", name_of(SampleType::of<T>()), bilateral.radius), call});
  if (has_tiles && !is_small && !shape.is_for_cpu()) {
    if (auto pairs = in_pairs(runtime, bilateral, size, call)) return shape.keyed(*std::move(pairs));
  }
  return shape.described((has_tiles && !shape.is_for_cpu() ? in_tiles<T> : in_strips<T>)(shape, bilateral, size));
}

}  // namespace

Implementations tuned_bilateral() { return implement(AMASIA_FOR_ALL_LEVELS(plan_bilateral)); }

}  // namespace amasia::opencl
