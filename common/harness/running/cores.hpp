#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

namespace amasia {

/// Linux's numbers for some cores. Each hardware thread counts as one.
using Cores = std::vector<std::size_t>;

/// Those that the calling thread may run on. There are none on a machine with more than a cpu_set_t holds.
Cores allowed_cores();
/// Confines the calling thread, and the threads and processes that it starts from now on.
void keep_to_cores(const Cores& cores);

/// Cuts cores, of which there is at least one, into even shares. No two shares overlap, unless there are more shares
/// than cores. Neighbours in a socket and the hardware threads of one physical core stay together where they can.
std::vector<Cores> divide_cores(Cores cores, std::size_t shares,
                                const std::filesystem::path& descriptions = "/sys/devices/system/cpu");

}  // namespace amasia
