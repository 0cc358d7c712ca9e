// Which of this host's hardware threads share a physical core.

#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace amasia {

/// The hardware threads with those numbers, by physical core, such as "0,64" and "1,65". A socket's cores are adjacent.
/// A thread that hwloc cannot place, or any in a build without it, counts as a core.
std::vector<std::string> physical_cores(const std::vector<std::size_t>& threads);

}  // namespace amasia
