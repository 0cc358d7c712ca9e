#pragma once

#include <optional>

#include "core/devices/backend.hpp"
#include "core/host/control_groups.hpp"

namespace amasia {

/// The backend with no more threads by default than a CPU quota of `cores` can keep running. A container may see many
/// more cores than that. A number that the user gives, in OMP_NUM_THREADS too, stands.
Backend within_quota(const Backend& backend, std::optional<double> cores = read_grants().cores);

}  // namespace amasia
