#include "files/destination.hpp"

#include <fmt/format.h>

#include <charconv>

#include "amasia/error.hpp"

namespace amasia {
namespace {

namespace fs = std::filesystem;

/// The links in /proc/PID/fd look like others, but stand for open files.
bool lists_descriptors(const fs::path& folder) {
  return folder.filename() == "fd" && folder.native().starts_with("/proc/");
}

std::optional<int> own_descriptor(const fs::path& link) {
  std::error_code absent;
  const std::string name = link.filename();
  int number = 0;
  const char* end = name.data() + name.size();
  const bool is_number = !name.empty() && std::from_chars(name.data(), end, number).ptr == end;
  const bool is_own = link.native().starts_with((fs::canonical("/proc/self", absent) / "").native());
  return is_number && is_own ? std::optional(number) : std::nullopt;
}

}  // namespace

Destination destination_of(const fs::path& path) {
  constexpr int kMostLinks = 40;  // as in Linux
  std::error_code absent;
  fs::path place = fs::absolute(path, absent);
  for (int links = 0; links < kMostLinks; ++links) {
    const fs::path folder = fs::canonical(place.parent_path(), absent);
    if (absent) break;
    place = folder / place.filename();
    if (lists_descriptors(folder)) return {place, own_descriptor(place), false};
    if (!fs::is_symlink(place, absent)) break;
    place = folder / fs::read_symlink(place, absent);
  }
  // A link that is left leads round in a circle, which opening it will report.
  return {.path = place, .is_replaceable = !fs::is_other(place, absent) && !fs::is_symlink(place, absent)};
}

bool are_one_file(const fs::path& a, const fs::path& b) {
  std::error_code absent;
  if (fs::exists(a, absent)) return fs::is_regular_file(a, absent) && fs::equivalent(a, b, absent);
  const fs::path first = destination_of(a).path;
  const fs::path second = destination_of(b).path;
  return first.filename() == second.filename() && fs::equivalent(first.parent_path(), second.parent_path(), absent);
}

void refuse_to_destroy(const fs::path& written, const fs::path& kept, const char* role) {
  if (!kept.empty() && are_one_file(written, kept == "-" ? "/dev/stdin" : kept)) {
    throw InputError(fmt::format("cannot write '{}': it is also {}", written.string(), role));
  }
}

}  // namespace amasia
