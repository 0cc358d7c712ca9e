#include "python/native/arguments.hpp"

#include <fmt/format.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <algorithm>

#include "amasia/error.hpp"
#include "python/native/dtypes.hpp"

namespace amasia::python {
namespace {

namespace nb = nanobind;

nb::tuple described(const Parameter& parameter) {
  const auto as = [&](const char* type, const auto& value) { return nb::make_tuple(parameter.name, type, value); };
  if (const bool* flag = parameter.as<bool>()) return as("bool", *flag);
  if (const std::uint8_t* choice = parameter.as<std::uint8_t>()) return as("str", parameter.names[*choice]);
  if (const int* whole = parameter.as<int>()) return as("int", *whole);
  if (const double* real = parameter.as<double>()) return as("float", *real);
  if (const auto* real = parameter.as<std::optional<double>>()) return as("float?", *real);
  return as("int[]?", nb::none());
}

template <class Number>
void read(nb::handle argument, Number* value, std::vector<double>& numbers) {
  *value = nb::cast<Number>(argument);
  numbers.push_back(static_cast<double>(*value));
}

void read(nb::handle argument, std::optional<double>* value, std::vector<double>& numbers) {
  numbers.push_back(argument.is_none() ? 0 : 1);
  if (!argument.is_none()) read(argument, &value->emplace(), numbers);
}

void read(nb::handle argument, std::optional<Region>* value, std::vector<double>& numbers) {
  numbers.push_back(argument.is_none() ? 0 : 1);
  if (argument.is_none()) return;
  std::array<std::size_t, 4> bounds{};
  if (!nb::try_cast(argument, bounds)) throw InputError("the roi's four bounds count from 0, and cannot be negative");
  *value = Region{bounds[0], bounds[1], bounds[2], bounds[3]};
  for (const std::size_t bound : bounds) numbers.push_back(static_cast<double>(bound));
}

}  // namespace

std::vector<std::string> output_choices(const Signature& signature) {
  std::vector<std::string> choices;
  for (const Form& form : signature.forms) {
    if (form.key.sample == signature.forms.front().key.sample) choices.push_back(dtype_of(form.outputs.front().type));
  }
  if (choices.size() == 1) choices.clear();
  return choices;
}

nb::list arguments_of(const Signature& signature) {
  nb::list arguments;
  if (const auto choices = output_choices(signature); !choices.empty())
    arguments.append(nb::make_tuple("dtype", "str", choices.front()));
  const Form& form = signature.forms.front();
  std::any defaults = form.defaults;
  for (const Parameter& parameter : form.describe(defaults).parameters) arguments.append(described(parameter));
  return arguments;
}

void assign(const Parameter& parameter, nb::handle argument, std::vector<double>& numbers) {
  try {
    if (const std::uint8_t* choice = parameter.as<std::uint8_t>()) {
      parameter.choose(nb::cast<std::string_view>(argument));
      numbers.push_back(*choice);
      return;
    }
    std::visit([&](auto* value) { read(argument, value, numbers); }, parameter.member);
  } catch (const nb::cast_error&) {
    throw InputError(fmt::format("{} must be {}", parameter.name, parameter.allowed()));
  }
}

}  // namespace amasia::python
