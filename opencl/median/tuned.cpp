#include <fmt/format.h>

#include "amasia/median.hpp"
#include "core/kernels/median_networks.hpp"
#include "opencl/runtime/backend.hpp"

namespace amasia::opencl {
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

Pipeline plan_median(Runtime& runtime, const Median& median, BatchSize size) {
  const Traits& device = runtime.traits();
  const int columns = device.is_cpu ? 1 : median_pairs_in_thread(median.aperture);
  const MedianWalk walk(median.aperture, columns);
  Source source{{"median/walk.cl", device.is_cpu ? "median/cpu.cl" : "median/gpu.cl"},
                {{"APERTURE", median.aperture},
                 {"COLUMNS", columns},
                 {"STEP_ROWS", kMedianStepRows},
                 {"STATE", static_cast<std::int64_t>(walk.state_size())},
                 {"START", statements_of(walk.start())},
                 {"STEP", statements_of(walk.step())}},
                group_size(device)};
  if (device.has_ptx) source.files.insert(source.files.begin(), "runtime/half_pairs.cl");
  const auto programs = runtime.compile_by_alignment(source);
  const Strips strips = device.is_cpu
                            ? cut_into_strips(size, 16, 8 * (median.aperture - 1))
                            : quickest_strips(size, median_strip_shape(median.aperture), 256 * device.compute_units);
  return {{"median", [strips, range = programs.aligned.items(strips.count),
                      kernels = kernels_of(programs, "median")](const Operands& images) {
             kernels.suiting(images.input, images.output)(range, images.input, images.output, strips);
           }}};
}

}  // namespace

Implementations tuned_median() { return implement(plan_median); }

}  // namespace amasia::opencl
