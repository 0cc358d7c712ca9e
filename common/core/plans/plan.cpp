#include "amasia/plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "amasia/error.hpp"
#include "core/devices/runtime.hpp"
#include "core/text/format.hpp"
#include "core/text/text.hpp"

namespace amasia {

std::vector<std::string> variants_of(const Implementations& all, std::type_index operation) {
  std::vector<std::string> names;
  for (const Implementation& one : all) {
    if (one.operation == operation) names.push_back(one.variant);
  }
  return names;
}

const Implementation& find_implementation(const Implementations& all, std::type_index operation,
                                          std::string_view variant) {
  for (const Implementation& one : all) {
    if (one.operation == operation && one.variant == variant) return one;
  }
  throw InputError(fmt::format("a variant is {}, not '{}'", join(variants_of(all, operation), " or "), variant));
}

namespace detail {

AnyPlan::AnyPlan(const Device& device, const std::any& operation, BatchSize input, Size output,
                 std::string_view variant)
    : device_(device), input_(input), output_(input.frames, output) {
  check_batch_size(input);
  Runtime& runtime = *device.runtime();
  const std::size_t before = runtime.allocations().bytes;
  stages_ = find_implementation(runtime.implementations(), operation.type(), variant).build(runtime, operation, input);
  scratch_bytes_ = runtime.allocations().bytes - before;
}

std::string AnyPlan::kernel_path() const {
  const std::string& own = stages_.front().path;
  return own.empty() ? device_.runtime()->usual_path() : own;
}

void AnyPlan::check(const Operands& operands) const {
  const Runtime& runtime = *device_.runtime();
  const Surface& output = operands.output;
  const auto check_image = [&](const char* role, const Surface& image, BatchSize expected) {
    if (image.owner != &runtime) throw InputError(fmt::format("the {} belongs to another device than the plan", role));
    if (image.batch_size() != expected) {
      throw InputError(fmt::format("the {} is {}, but the plan needs {}", role, format_size(image.batch_size()),
                                   format_size(expected)));
    }
  };
  const auto check_input = [&](const Surface& input) {
    check_image("input", input, input_);
    if (!input.is_readable) throw InputError("the input's buffer is write-only");
    if ((runtime.handles_are_addresses() || input.memory == output.memory) && overlap(input, output)) {
      throw InputError("the output overlaps the input");
    }
  };
  check_image("output", output, output_);
  if (frames_overlap(output)) throw InputError("the output's frames overlap each other");
  if (!output.is_writable) throw InputError("the output's buffer is read-only");
  if (!output.is_readable && std::ranges::any_of(stages_, &Stage::reads_output)) {
    throw InputError("the output's buffer is write-only, but this operation reads it back");
  }
  check_input(operands.input);
  if (operands.second_input.memory != nullptr) check_input(operands.second_input);
}

void AnyPlan::run(const Operands& operands) {
  check(operands);
  for (const Stage& stage : stages_) stage.run(operands);
}

std::shared_ptr<AnyPlan> make_plan(const Device& device, const std::any& operation, BatchSize input, Size output,
                                   Variant variant) {
  return std::make_shared<AnyPlan>(device, operation, input, output, name_of(variant));
}

void run_plan(AnyPlan& plan, const Operands& operands) { plan.run(operands); }

std::size_t scratch_bytes(const AnyPlan& plan) { return plan.scratch_bytes(); }

}  // namespace detail
}  // namespace amasia
