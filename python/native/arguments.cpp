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

nb::tuple described(std::string_view name, const bool* value) { return nb::make_tuple(name, "bool", *value); }
nb::tuple described(std::string_view name, const int* value) { return nb::make_tuple(name, "int", *value); }
nb::tuple described(std::string_view name, const double* value) { return nb::make_tuple(name, "float", *value); }
nb::tuple described(std::string_view name, const std::optional<double>* value) {
  return nb::make_tuple(name, "float?", *value);
}
nb::tuple described(std::string_view name, const std::optional<Region>* /*value*/) {
  return nb::make_tuple(name, "int[]?", nb::none());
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
  for (const Parameter& parameter : form.describe(defaults).parameters)
    arguments.append(std::visit([&](const auto* value) { return described(parameter.name, value); }, parameter.member));
  return arguments;
}

void assign(const Parameter& parameter, nb::handle argument, std::vector<double>& numbers) {
  try {
    std::visit([&](auto* value) { read(argument, value, numbers); }, parameter.member);
  } catch (const nb::cast_error&) {
    throw InputError(fmt::format("{} must be {}", parameter.name, parameter.allowed()));
  }
}

}  // namespace amasia::python
