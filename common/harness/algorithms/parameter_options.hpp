// An operation's parameters as options of a command line.

#pragma once

#include "core/operations/parameter.hpp"
#include "harness/option.hpp"

namespace amasia {

/// Its help gives the range, and the parameter's present value as the default.
Option option_for(const Parameter& parameter);

/// Sets the parameter, for a frame of that size, if its option was given. Throws InputError, which names the option,
/// for a bad value.
void set_from_option(const Parameter& parameter, const Arguments& arguments, Size frame);

}  // namespace amasia
