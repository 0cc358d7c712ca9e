// A signature's parameters, as Python passes them.

#pragma once

#include <nanobind/nanobind.h>

#include <string>
#include <vector>

#include "core/operations/signature.hpp"

namespace amasia::python {

/// The dtypes among which a first argument chooses the output's. There are none if the input's type decides it.
std::vector<std::string> output_choices(const Signature& signature);

/// For each argument: its name, its type as PyTorch's schemas write it, and its default.
nanobind::list arguments_of(const Signature& signature);

/// Also adds to `numbers` what tells this value from any other.
void assign(const Parameter& parameter, nanobind::handle argument, std::vector<double>& numbers);

}  // namespace amasia::python
