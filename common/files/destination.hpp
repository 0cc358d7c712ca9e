#pragma once

#include <filesystem>
#include <optional>

namespace amasia {

/// Where a path leads once its symbolic links are followed. The file need not exist.
struct Destination {
  std::filesystem::path path;
  /// Set where the path names one of this process's open files, as /dev/stdout does.
  std::optional<int> descriptor{};
  /// A descriptor, a device or a pipe is written through, and never replaced.
  bool is_replaceable = true;
};

Destination destination_of(const std::filesystem::path& path);

/// Whether two paths lead to one regular file, or would once it is written.
bool are_one_file(const std::filesystem::path& a, const std::filesystem::path& b);

/// Throws InputError if writing `written` would destroy `kept`, whose `role` is such as "the input".
/// As `kept`, "-" is standard input.
void refuse_to_destroy(const std::filesystem::path& written, const std::filesystem::path& kept, const char* role);

}  // namespace amasia
