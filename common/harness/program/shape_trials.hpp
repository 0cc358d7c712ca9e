#pragma once

#include <string>

#include "harness/running/job.hpp"

namespace amasia {

/// The worker of `amasia tune`: it times and verifies the shapes that it is told to. Returns "" at the end, or at once
/// how an output was wrong, since a wrong kernel may have damaged the device's memory.
std::string try_shapes(Job job, const Backend& backend, const std::string& reference_path);

}  // namespace amasia
