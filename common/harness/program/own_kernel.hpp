#pragma once

#include "amasia/benchmark.hpp"
#include "core/devices/backend.hpp"

namespace amasia {

/// The backend with a user's kernel as the one variant that it offers. The kernel itself may still use plans. Throws
/// InputError for a name that a variant cannot have.
Backend with_own_kernel(const Backend& backend, const detail::OwnKernel& kernel);

}  // namespace amasia
