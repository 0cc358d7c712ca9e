#include "core/operations/chain_steps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/text/format.hpp"
#include "core/text/sample_names.hpp"

namespace amasia {
namespace {

using Steps = std::vector<std::shared_ptr<const ChainStep>>;

void add_steps_behind(const ChainPorts& ports, Steps& steps) {
  for (const ChainPort& port : ports) {
    if (port.step->inputs.empty() || std::ranges::count(steps, port.step) > 0) continue;
    add_steps_behind(port.step->inputs, steps);
    steps.push_back(port.step);
  }
}

/// The steps from `inputs` to `outputs` once more, on other inputs.
ChainPorts repeated(const ChainPorts& inputs, const ChainPorts& outputs, const ChainPorts& others) {
  std::map<ChainPort, ChainPort> copies;
  for (std::size_t i = 0; i < inputs.size(); ++i) copies[inputs[i]] = others[i];
  const auto copied = [&](ChainPorts ports) {
    for (ChainPort& port : ports) {
      if (!copies.contains(port)) throw InputError("the chain uses an input that it does not list");
      port = copies[port];
    }
    return ports;
  };
  Steps steps;
  add_steps_behind(outputs, steps);
  for (const auto& step : steps) {
    for (const ChainPort& made : step_on(step->operation, copied(step->inputs), step->channels))
      copies[{step, made.index}] = made;
  }
  return copied(outputs);
}

}  // namespace

ChainPorts step_on(const AnyOperation& operation, const ChainPorts& inputs, Channels channels) {
  const Form& form = operation.form();
  const std::string_view name = operation.signature().name;
  operation.check();
  if (inputs.size() != form.inputs.size())
    throw InputError(fmt::format("{} takes {} inputs, not {}", name, form.inputs.size(), inputs.size()));
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const Port& given = port_at(inputs[i]);
    if (given.kind != Port::Kind::image || given.type != form.inputs[i].type)
      throw InputError(fmt::format("input {} of {} must be an image of {}", i + 1, name, name_of(form.inputs[i].type)));
  }
  if (form.add_steps && channels.count != 1)
    throw InputError(fmt::format("{} has several steps, so as a step it cannot take channels", name));
  if (form.add_steps) return form.add_steps(operation.value(), inputs);
  const auto step = std::make_shared<const ChainStep>(ChainStep{operation, inputs, form.outputs, channels});
  ChainPorts outputs;
  for (std::size_t i = 0; i < form.outputs.size(); ++i) outputs.push_back({step, i});
  return outputs;
}

ChainPort detail::add_input(SampleType type) {
  return {
      std::make_shared<const ChainStep>(ChainStep{{}, {}, {{false, Port::Kind::image, Port::Meaning::levels, type}}})};
}

ChainPorts detail::add_step(const Signature& signature, const std::any& operation, SampleType type,
                            const ChainPorts& inputs, Channels channels) {
  // A chain is known by its first input's type.
  const bool is_chain = signature.forms.front().add_steps != nullptr;
  return step_on({signature, operation, is_chain ? port_at(inputs.front()).type : type}, inputs, channels);
}

std::shared_ptr<const Signature> detail::chain_signature(std::type_index type, const ChainPorts& ends) {
  const auto is_input = [](const ChainPort& port) { return !port_at(port).is_output; };
  const auto middle = std::ranges::find_if_not(ends, is_input);
  const ChainPorts inputs(ends.begin(), middle);
  const ChainPorts outputs(middle, ends.end());
  if (inputs.empty() || outputs.empty() || std::ranges::any_of(outputs, is_input) ||
      std::set(ends.begin(), ends.end()).size() < ends.size())
    throw InputError("a chain lists its inputs and then its outputs, each once");
  repeated(inputs, outputs, inputs);

  Form form{{type, port_at(inputs.front()).type}, {}, {}, {}, [](std::any&) { return Description{}; }};
  for (const ChainPort& end : ends)
    (is_input(end) ? form.inputs : form.outputs).emplace_back(port_at(end)).is_optional = false;
  form.add_steps = [=](const std::any&, const ChainPorts& others) { return repeated(inputs, outputs, others); };
  return std::make_shared<const Signature>(Signature{"the chain", "", {form}});
}

ChainSteps::ChainSteps(const AnyOperation& chain) {
  for (const Port& port : chain.form().inputs) inputs.push_back(detail::add_input(port.type));
  outputs = step_on(chain, inputs);
  add_steps_behind(outputs, steps);
}

std::map<ChainPort, BatchSize> ChainSteps::sizes(BatchSize input) const {
  std::map<ChainPort, BatchSize> all;
  for (const ChainPort& port : inputs) all.emplace(port, input);
  for (const auto& step : steps) {
    const BatchSize size = all.at(step->inputs.front());
    for (const ChainPort& port : step->inputs) {
      if (all.at(port) == size) continue;
      throw InputError(fmt::format("the inputs of {} are {} and {}, and must have one size",
                                   step->operation.signature().name, format_size(size.frame),
                                   format_size(all.at(port).frame)));
    }
    for (std::size_t i = 0; const BatchSize output : step->operation.output_sizes(size, step->channels))
      all.emplace(ChainPort{step, i++}, output);
  }
  return all;
}

std::vector<BatchSize> ChainSteps::output_sizes(BatchSize input) const {
  const std::map<ChainPort, BatchSize> all = sizes(input);
  std::vector<BatchSize> own;
  std::ranges::transform(outputs, std::back_inserter(own), [&](const ChainPort& port) { return all.at(port); });
  return own;
}

}  // namespace amasia
