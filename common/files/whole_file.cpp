#include "files/whole_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "amasia/error.hpp"

namespace amasia {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

[[noreturn]] void fail(const char* action, const fs::path& path, int error = errno) {
  throw InputError(fmt::format("cannot {} '{}': {}", action, path.string(), std::generic_category().message(error)));
}

bool write_parts(const fs::path& path, std::initializer_list<std::string_view> parts) {
  File file(std::fopen(path.c_str(), "wb"));
  if (!file) return false;
  for (const std::string_view part : parts) {
    if (std::fwrite(part.data(), 1, part.size(), file.get()) != part.size()) return false;
  }
  return std::fclose(file.release()) == 0;
}

}  // namespace

std::string read_file(const fs::path& path) {
  const File opened(path == "-" ? nullptr : std::fopen(path.c_str(), "rb"));
  std::FILE* file = path == "-" ? stdin : opened.get();
  if (file == nullptr) fail("read", path);

  constexpr std::size_t kChunk = 1 << 16;
  std::string bytes;
  if (opened && fs::is_regular_file(path)) bytes.reserve(fs::file_size(path) + kChunk);
  for (std::size_t got = kChunk; got == kChunk;) {
    const std::size_t before = bytes.size();
    bytes.resize(before + kChunk);
    got = std::fread(bytes.data() + before, 1, kChunk, file);
    bytes.resize(before + got);
  }
  if (std::ferror(file) != 0) fail("read", path);
  return bytes;
}

void check_writable(const fs::path& path) {
  std::error_code ignored;
  if (path.empty()) fail("write", path, ENOENT);
  if (fs::is_directory(path, ignored)) fail("write", path, EISDIR);
  const fs::path existing = fs::exists(path, ignored) ? path : fs::absolute(path).parent_path() / "";
  if (access(existing.c_str(), W_OK) != 0) fail("write", path);
}

void write_file(const fs::path& path, std::initializer_list<std::string_view> parts) {
  check_writable(path);
  std::error_code ignored;
  // A device or a pipe, such as /dev/stdout, cannot be replaced.
  if (fs::is_other(path, ignored)) {
    if (!write_parts(path, parts)) fail("write", path);
    return;
  }
  const fs::path target = fs::weakly_canonical(fs::absolute(path));
  const fs::path draft = target.parent_path() / fmt::format(".amasia-{}-{}.part", getpid(), gettid());
  const bool is_written = write_parts(draft, parts);
  if (is_written && fs::exists(target, ignored)) fs::permissions(draft, fs::status(target).permissions(), ignored);
  if (!is_written || std::rename(draft.c_str(), target.c_str()) != 0) {
    const int error = errno;
    fs::remove(draft, ignored);
    fail("write", path, error);
  }
}

}  // namespace amasia
