// The build writes a main() for each ALGORITHM_BACKEND binary, which includes only this.

#pragma once

#include "amasia/backends.hpp"

namespace amasia {

int binary_main(int argc, const char* const* argv, const char* algorithm, Backend (*backend)());

}  // namespace amasia
