#include "amasia/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

#include "amasia/error.hpp"
#include "core/runtime.hpp"

namespace amasia::detail {
namespace {

/// Rectangles that lie side by side in one image do not overlap, although their address ranges do.
bool overlap(const Surface& a, const Surface& b, bool handles_are_addresses) {
  if (!handles_are_addresses && a.memory != b.memory) return false;
  const auto start = [](const Surface& s) { return reinterpret_cast<std::uintptr_t>(s.memory) + s.offset; };
  const Surface& first = start(a) <= start(b) ? a : b;
  const Surface& second = start(a) <= start(b) ? b : a;
  const std::size_t distance = start(second) - start(first);
  if (distance >= (first.size.rows - 1) * first.pitch + first.row_bytes()) return false;
  if (first.pitch != second.pitch) return true;
  const std::size_t across = distance % first.pitch;
  return across < first.row_bytes() || across + second.row_bytes() > first.pitch;
}

}  // namespace

AnyPlan::AnyPlan(const Device& device, const std::any& operation, Size input, Size output, Variant variant)
    : device_(device), input_(input), output_(output) {
  check_size(input);
  Runtime& runtime = *device.runtime();
  const auto found = std::ranges::find_if(runtime.implementations(), [&](const Implementation& candidate) {
    return candidate.operation == operation.type() && candidate.variant == variant;
  });
  if (found == runtime.implementations().end()) {
    throw DeviceError(fmt::format("{} has no {} variant of this operation", runtime.info().backend, name_of(variant)));
  }
  const std::size_t before = runtime.allocations().bytes;
  stages_ = found->build(runtime, operation, input);
  scratch_bytes_ = runtime.allocations().bytes - before;
}

void AnyPlan::check(const Operands& operands) const {
  const Runtime& runtime = *device_.runtime();
  const auto check_image = [&](const char* role, const Surface& image, Size expected) {
    if (image.owner != &runtime) throw InputError(fmt::format("the {} belongs to another device than the plan", role));
    if (image.size != expected) {
      throw InputError(fmt::format("the {} is {}x{}, but the plan needs {}x{}", role, image.size.rows, image.size.cols,
                                   expected.rows, expected.cols));
    }
  };
  const auto check_input = [&](const Surface& input) {
    check_image("input", input, input_);
    if (overlap(input, operands.output, runtime.handles_are_addresses())) {
      throw InputError("the output overlaps the input");
    }
  };
  check_image("output", operands.output, output_);
  check_input(operands.input);
  if (operands.second_input.memory != nullptr) check_input(operands.second_input);
}

void AnyPlan::run(const Operands& operands) {
  check(operands);
  for (const Stage& stage : stages_) stage.run(operands);
}

std::shared_ptr<AnyPlan> make_plan(const Device& device, const std::any& operation, Size input, Size output,
                                   Variant variant) {
  return std::make_shared<AnyPlan>(device, operation, input, output, variant);
}

void run_plan(AnyPlan& plan, const Operands& operands) { plan.run(operands); }

std::size_t scratch_bytes(const AnyPlan& plan) { return plan.scratch_bytes(); }

}  // namespace amasia::detail
