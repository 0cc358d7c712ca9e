#pragma once

#include <string>

#include "core/runtime.hpp"

namespace amasia {

/// The main of every ALGORITHM_BACKEND binary.
int single_main(int argc, const char* const* argv, const std::string& algorithm, const Backend& backend);

}  // namespace amasia
