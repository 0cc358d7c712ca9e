#include "core/plans/any_plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "amasia/error.hpp"
#include "core/plans/chained.hpp"
#include "core/plans/interleaved.hpp"
#include "core/text/format.hpp"
#include "core/text/sample_names.hpp"

namespace amasia::detail {

AnyPlan::AnyPlan(const Device& device, const AnyOperation& operation, BatchSize input,
                 const Implementation& implementation, Channels channels, std::optional<std::size_t> frames_in_call)
    : device_(device),
      operation_(operation),
      input_(input),
      outputs_(operation.output_sizes(input, channels)),
      workspace_(std::make_unique<Workspace>(*device.runtime(), frames_in_call.value_or(input.frames))) {
  check_batch_size(input);
  pipeline_ = pipeline_for(*device.runtime(), implementation, operation, input, channels, *workspace_);
}

AnyPlan::AnyPlan(const Device& device, const AnyOperation& operation, BatchSize input, std::string_view variant,
                 Channels channels, std::optional<std::size_t> frames_in_call)
    : AnyPlan(device, operation, input,
              operation.form().add_steps
                  ? chained(operation, variant)
                  : find_implementation(device.runtime()->implementations(), operation.form().key, variant),
              channels, frames_in_call) {}

void AnyPlan::allocate(ScratchFrom scratch) {
  workspace_->allocate_state();
  if (scratch == ScratchFrom::plan) workspace_->allocate_scratch();
}

std::vector<std::pair<Port, BatchSize>> AnyPlan::ports() const {
  std::vector<std::pair<Port, BatchSize>> all;
  for (const Port& port : form().inputs) all.emplace_back(port, input_);
  for (std::size_t i = 0; i < outputs_.size(); ++i) all.emplace_back(form().outputs[i], outputs_[i]);
  return all;
}

std::string AnyPlan::kernel_path() const {
  return pipeline_.path.empty() ? device_.runtime()->usual_path() : pipeline_.path;
}

void AnyPlan::check_port(std::string_view role, const Port& port, const Surface& surface, BatchSize expected) const {
  if (surface.owner != device_.runtime().get())
    throw InputError(fmt::format("the {} belongs to another device than the plan", role));
  if (surface.type != port.type) {
    throw InputError(
        fmt::format("the {} holds {}, but the plan needs {}", role, name_of(surface.type), name_of(port.type)));
  }
  if (port.kind != Port::Kind::table && surface.batch_size() != expected) {
    throw InputError(fmt::format("the {} is {}, but the plan needs {}", role, format_size(surface.batch_size()),
                                 format_size(expected)));
  }
}

void AnyPlan::check_overlaps(const Operands& operands) const {
  const bool are_addresses = device_.runtime()->handles_are_addresses();
  const auto refuse_any = [&](const Surface& written, std::span<const Surface> others, const char* fault) {
    for (const Surface& other : others) {
      if ((are_addresses || written.memory == other.memory) && overlap(other, written)) throw InputError(fault);
    }
  };
  for (std::size_t i = 0; i < operands.outputs().size(); ++i) {
    if (frames_overlap(operands.output(i))) throw InputError("the output's frames overlap each other");
    refuse_any(operands.output(i), operands.inputs(), "the output overlaps the input");
    refuse_any(operands.output(i), operands.outputs().first(i), "two outputs overlap");
  }
  if (const Surface& lent = workspace_->lent(); lent.memory != nullptr) {
    refuse_any(lent, operands.inputs(), "the scratch memory overlaps the input");
    refuse_any(lent, operands.outputs(), "the scratch memory overlaps the output");
  }
}

void AnyPlan::check(const Operands& operands) const {
  if (!workspace_->has_scratch())
    throw InputError("the plan takes its scratch from the caller: call use_scratch() first");
  const std::size_t outputs = operands.outputs().size();
  const bool lacks_optional = outputs + 1 == outputs_.size() && form().outputs.back().is_optional;
  if (operands.inputs().size() != form().inputs.size() || (outputs != outputs_.size() && !lacks_optional))
    throw InputError(fmt::format("the plan has {} inputs and {} outputs", form().inputs.size(), form().outputs.size()));
  for (std::size_t i = 0; i < outputs; ++i) {
    check_port("output", form().outputs[i], operands.output(i), output_size(i));
    if (!operands.output(i).is_writable) throw InputError("the output's buffer is read-only");
    if (!operands.output(i).is_readable && std::ranges::any_of(stages(), &Stage::reads_output))
      throw InputError("the output's buffer is write-only, but this operation reads it back");
  }
  for (std::size_t i = 0; i < form().inputs.size(); ++i) {
    check_port("input", form().inputs[i], operands.input(i), input_);
    if (!operands.input(i).is_readable) throw InputError("the input's buffer is write-only");
  }
  check_overlaps(operands);
}

void AnyPlan::run(const Operands& operands) {
  check(operands);
  for (const Stage& stage : stages()) stage.run(operands);
}

std::shared_ptr<AnyPlan> make_plan(const Device& device, const Signature& signature, const std::any& operation,
                                   SampleType type, BatchSize input, Channels channels, Variant variant,
                                   ScratchFrom scratch) {
  auto plan =
      std::make_shared<AnyPlan>(device, AnyOperation(signature, operation, type), input, name_of(variant), channels);
  plan->allocate(scratch);
  return plan;
}

void run_plan(AnyPlan& plan, std::span<const Surface> ports) {
  const std::size_t inputs = plan.form().inputs.size();
  plan.run({ports.first(inputs), ports.subspan(inputs)});
}

BatchSize output_size(const AnyPlan& plan) { return plan.output_size(); }
std::size_t scratch_bytes(const AnyPlan& plan) { return plan.workspace().scratch_bytes(); }
void use_scratch(AnyPlan& plan, const OwnedSurface& buffer) { plan.workspace().lend_scratch(buffer); }

}  // namespace amasia::detail
