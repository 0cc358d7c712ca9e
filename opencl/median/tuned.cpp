#include <fmt/format.h>

#include "amasia/median.hpp"
#include "core/kernels/median_math.hpp"
#include "core/kernels/median_networks.hpp"
#include "core/planning/ranked_tiles.hpp"
#include "opencl/runtime/packed_tiles.hpp"
#include "opencl/runtime/samples.hpp"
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
      with_widths("median 7", {"group=128 items=256 strip_cols=4 strip_rows=128", "group=8 strip_rows=48"}, {4}),
      {"median wide", {"group=256", "group=1"}, {{"group", {128, 256, 512}}}, {{"group", {1}}}},
      {"median widest", {"group=512", "group=1"}, {{"group", {256, 512, 1024}}}, {{"group", {1}}}}};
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

/// Tuning files from before the other types call 8 bits nothing.
template <class T>
std::string case_name() {
  return std::is_same_v<T, std::uint8_t> ? "" : name_of(SampleType::of<T>());
}

template <class T>
Pipeline wide_median(Runtime& runtime, int aperture, BatchSize size, Workspace& workspace) {
  const RankedTiles tiles(aperture, size, sizeof(T), runtime.traits().local_bytes);
  ShapedKernel shape(runtime,
                     {tiles.side == RankedTiles::kSmallSide ? "median wide" : "median widest", case_name<T>(), size});
  const std::size_t bytes = RankedTiles::room_bytes(tiles.side);
  const bool is_on_chip = bytes < runtime.traits().local_bytes;
  const Program program = shape.compile(with_type<T>(
      {{"runtime/keys.cl", "median/wide.cl"},
       {{"SIDE", tiles.side}, {"IS_ON_CHIP", int{is_on_chip}}, {"ROOM_WORDS", static_cast<std::int64_t>(bytes / 4)}}}));
  const auto with_rooms = [&](std::size_t groups, auto rooms) {
    return shape.described({{"median", [=, kernel = program.kernel("median")](const Operands& images) {
                               kernel(program.groups(groups), images.input(), images.output(), tiles.outputs, aperture,
                                      rooms);
                             }}});
  };
  if (is_on_chip) return with_rooms(tiles.outputs.count, LocalBytes{bytes});
  const std::size_t groups = std::min<std::size_t>(tiles.outputs.count, runtime.traits().compute_units);
  return with_rooms(groups, workspace.scratch<std::byte>(groups * bytes));
}

template <class T>
Source network_source(const ShapedKernel& shape, int aperture, int columns, std::string_view kernel) {
  const MedianWalk walk(aperture, columns);
  Source source{{"runtime/keys.cl", "median/walk.cl", kernel},
                {{"APERTURE", aperture},
                 {"COLUMNS", columns},
                 {"STEP_ROWS", kMedianStepRows},
                 {"STATE", static_cast<std::int64_t>(walk.state_size())},
                 {"START", statements_of(walk.start())},
                 {"STEP", statements_of(walk.step())}}};
  if (!shape.is_for_cpu()) source.files.insert(source.files.end() - 1, "median/lanes.cl");
  if (shape.has_ptx()) source.files.insert(source.files.begin(), "runtime/half_pairs.cl");
  return with_type<T>(source);
}

template <class T>
Pipeline plan_median(Runtime& runtime, const Median& median, BatchOf<T> size, Workspace& workspace) {
  if (median.aperture > kWidestNetwork) return wide_median<T>(runtime, median.aperture, size, workspace);
  ShapedKernel shape(runtime, {fmt::format("median {}", median.aperture), case_name<T>(), size});
  if (shape.finds_tiny(size, tiny_for_median(median.aperture) / sizeof(T)))
    return shape.keyed(plain_pipeline(runtime, median, size, workspace));
  // A work-item stores at most 16 bytes, and two integers share each of the network's columns.
  const int in_column = std::is_integral_v<T> ? 2 : 1;
  const int columns = shape.is_for_cpu() ? 1 : std::min(shape["strip_cols"] / 2, 16 / int{sizeof(T)} / in_column);
  const auto programs = shape.compile_by_alignment(
      network_source<T>(shape, median.aperture, columns, shape.is_for_cpu() ? "median/cpu.cl" : "median/gpu.cl"));
  const Strips strips =
      shape.is_for_cpu()
          ? cut_into_strips(size, 16, shape["strip_rows"])
          : quickest_strips(size, median_strips(median.aperture, columns * in_column, shape["strip_rows"]),
                            shape.on_device("items"));
  const auto run = [strips, range = programs.aligned.items(strips.count),
                    kernels = kernels_of(programs, "median")](const Operands& images) {
    kernels.suiting(images.input(), images.output())(range, images.input(), images.output(), strips);
  };
  if (median.aperture > 3 || !std::is_integral_v<T>) return shape.described({{"median", run}});
  constexpr int kCols = 16 / sizeof(T);
  return shape.described({or_in_packed_tiles({"median", run}, shape, size, median_strips(3, kCols, kPackedMedianRows),
                                             network_source<T>(shape, 3, kCols / 2, "median/packed.cl"))});
}

}  // namespace

Implementations tuned_median() { return implement(AMASIA_FOR_ALL_LEVELS(plan_median)); }

}  // namespace amasia::opencl
