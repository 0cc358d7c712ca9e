#include "python/native/operation.hpp"

#include <fmt/format.h>
#include <nanobind/stl/string.h>

#include <algorithm>

#include "core/text/text.hpp"
#include "python/native/arguments.hpp"
#include "python/native/dtypes.hpp"

namespace amasia::python {

Operation::Operation(std::string_view name, const nb::tuple& arguments) {
  const auto signature = std::ranges::find(signatures(), name, &Signature::name);
  if (signature == signatures().end()) throw InputError(fmt::format("there is no operation {}", name));
  key_.name = signature->name;
  const std::vector<std::string> outputs = output_choices(*signature);
  const std::string output = outputs.empty() ? "" : nb::cast<std::string>(arguments[0]);
  for (const Form& form : signature->forms) {
    if (outputs.empty() || dtype_of(form.outputs.front().type) == output)
      add(*signature, form, arguments, outputs.empty() ? 0 : 1);
  }
  if (choices_.empty()) {
    throw nb::type_error(
        fmt::format("{} gives {}, not {}: pass one of them as dtype", name, join(outputs, " or "), output).c_str());
  }
}

void Operation::add(const Signature& signature, const Form& form, const nb::tuple& arguments, std::size_t first) {
  AnyOperation operation(signature, form);
  const std::vector<Parameter> parameters = operation.describe().parameters;
  if (first + parameters.size() != arguments.size())
    throw InputError(fmt::format("{} has {} arguments", signature.name, first + parameters.size()));
  key_.numbers = {static_cast<double>(&form - signature.forms.data())};
  for (std::size_t i = 0; i < parameters.size(); ++i) assign(parameters[i], arguments[first + i], key_.numbers);
  step_ = std::max(1, operation.describe().step);
  const Port& last = form.outputs.back();
  const Choice choice{dtype_of(form.key.sample), dtype_of(form.outputs.front().type),
                      last.is_optional ? dtype_of(last.type) : "", std::move(operation)};
  choices_.push_back(choice);
  // Some types are only another name for the same bytes.
  const Port& port = form.inputs.back();
  if (port.type == SampleType::u8 && (port.meaning == Port::Meaning::mask || signature.keeps_masks))
    aliases_.push_back({"bool", signature.keeps_masks ? "bool" : choice.output, choice.values, choice.operation});
  if (port.meaning == Port::Meaning::labels) aliases_.emplace_back(choice).input = "int32";
}

const Operation::Choice& Operation::choice_for(std::string_view dtype) const {
  for (const auto* list : {&choices_, &aliases_}) {
    if (const auto found = std::ranges::find(*list, dtype, &Choice::input); found != list->end()) return *found;
  }
  std::vector<std::string> taken;
  std::ranges::transform(choices_, std::back_inserter(taken), &Choice::input);
  const bool converts = dtype == "uint8" || dtype == "int16" || dtype == "uint16" || dtype == "float32";
  const std::string advice = fmt::format("use amasia.convert(frames, dtype='{}', low=..., high=...)", taken.back());
  throw nb::type_error(
      fmt::format("{} takes {}, not {}: {}", key_.name, join(taken, " or "), dtype,
                  converts ? advice : "cast it to float32" + (taken.back() == "float32" ? "" : ", and then " + advice))
          .c_str());
}

const Operation::Choice& Operation::choice_for(std::span<const Frames* const> inputs) const {
  const Choice& choice = choice_for(inputs.back()->dtype());
  if (choice.operation.form().inputs.size() != inputs.size())
    throw InputError(
        fmt::format("{} of {} takes {} arrays", key_.name, choice.input, choice.operation.form().inputs.size()));
  return choice;
}

Shape Operation::output_shape(const Choice& choice, Shape input) const {
  if (input.size() < 2) {
    throw InputError(fmt::format("{} needs at least two axes, for rows and columns, and the array has {}: reshape it",
                                 key_.name, input.size()));
  }
  const Size output = choice.operation.output_sizes({input[input.size() - 2], input.back()}).front();
  input.resize(input.size() - 2);
  if (!gives_one_row()) input.push_back(output.rows);
  input.push_back(output.cols);
  return input;
}

}  // namespace amasia::python
