#include <fmt/format.h>

#include "amasia/median.hpp"
#include "core/kernels/median_networks.hpp"
#include "opencl/runtime/shaped_kernel.hpp"

namespace amasia::opencl {

ShapeSpaces median_shapes() {
  const ShapeParameter strip_rows{"strip_rows", {8, 16, 32, 48, 64, 128, 256}};
  // The networks of wider strips would not fit in a work-item's registers.
  const auto with_widths = [&](const char* name, const ShapeSpace::Defaults& defaults, const std::vector<int>& cols) {
    return ShapeSpace{
        name, defaults, {gpu_group(), resident_items(), strip_rows, {"strip_cols", cols}}, {strip_rows, cpu_group()}};
  };
  return {
      with_widths("median 3", {"group=128 items=256 strip_cols=16 strip_rows=32", "group=8 strip_rows=16"}, {4, 8, 16}),
      with_widths("median 5", {"group=128 items=256 strip_cols=4 strip_rows=128", "group=8 strip_rows=32"}, {4, 8}),
      with_widths("median 7", {"group=128 items=256 strip_cols=4 strip_rows=128", "group=8 strip_rows=48"}, {4})};
}

namespace {

/// A network as statements for walk.cl.
std::string statements_of(const Network& network) {
  const auto name = [&](Wire wire) {
    return wire < network.inputs ? fmt::format("in[{}]", wire) : fmt::format("w{}", wire);
  };
  std::string text;
  for (std::size_t i = 0; i < network.comparators.size; ++i) {
    const Comparator& comparator = network.comparators[i];
    const std::string operands = name(comparator.a) + ", " + name(comparator.b);
    const Wire low = network.low_of(i);
    if (orders_by_adding(network, i)) {
      text += fmt::format("Lanes ORDER({}, w{}, w{});", operands, low, low + 1);
      continue;
    }
    if (comparator.gives_low) text += fmt::format("Lanes w{} = LOW({});", low, operands);
    if (comparator.gives_high) text += fmt::format("Lanes w{} = HIGH({});", low + 1, operands);
  }
  for (std::size_t i = 0; i < network.outputs.size; ++i)
    text += fmt::format("out[{}] = {};", i, name(network.outputs[i]));
  return text;
}

Pipeline plan_median(Runtime& runtime, const Median& median, BatchSize size, Workspace& workspace) {
  ShapedKernel shape(runtime, {fmt::format("median {}", median.aperture), "", size});
  if (shape.finds_tiny(size, tiny_for_median(median.aperture)))
    return shape.keyed(plain_pipeline(runtime, median, size, workspace));
  const int columns = shape.is_for_cpu() ? 1 : shape["strip_cols"] / 2;
  const MedianWalk walk(median.aperture, columns);
  Source source{{"median/walk.cl", shape.is_for_cpu() ? "median/cpu.cl" : "median/gpu.cl"},
                {{"APERTURE", median.aperture},
                 {"COLUMNS", columns},
                 {"STEP_ROWS", kMedianStepRows},
                 {"STATE", static_cast<std::int64_t>(walk.state_size())},
                 {"START", statements_of(walk.start())},
                 {"STEP", statements_of(walk.step())}}};
  if (shape.has_ptx()) source.files.insert(source.files.begin(), "runtime/half_pairs.cl");
  const auto programs = shape.compile_by_alignment(source);
  const Strips strips = shape.is_for_cpu()
                            ? cut_into_strips(size, 16, shape["strip_rows"])
                            : quickest_strips(size, median_strips(median.aperture, columns, shape["strip_rows"]),
                                              shape.on_device("items"));
  const auto run = [strips, range = programs.aligned.items(strips.count),
                    kernels = kernels_of(programs, "median")](const Operands& images) {
    kernels.suiting(images.input(), images.output())(range, images.input(), images.output(), strips);
  };
  return shape.described({{"median", run}});
}

}  // namespace

Implementations tuned_median() { return implement(plan_median); }

}  // namespace amasia::opencl
