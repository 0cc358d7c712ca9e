// What a container or a batch system grants this process, through its control groups and those above them.

#pragma once

#include <filesystem>
#include <optional>

namespace amasia {

struct Grants {
  std::optional<double> memory_bytes;
  std::optional<double> cores;  ///< CPU seconds a second, which need not be whole
};

/// For both versions of control groups. `root` holds proc/ and sys/.
Grants read_grants(const std::filesystem::path& root = "/");

}  // namespace amasia
