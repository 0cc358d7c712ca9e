#pragma once

#include <cstddef>
#include <iosfwd>
#include <string>

namespace amasia {

// What Linux says about the machine that this process runs on.
std::string host_name();
std::string cpu_name();
/// The last-level caches of all processors together, or 0 if the kernel does not say.
std::size_t cpu_cache_bytes();

/// cpu_name() for the text of any machine's /proc/cpuinfo. Each kind of core that an Arm chip has is named.
std::string cpu_name_in(std::istream& cpuinfo);

/// The first line of a file such as those under /sys, or "" if it cannot be read.
std::string first_line_of(const std::string& path);

}  // namespace amasia
