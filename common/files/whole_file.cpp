#include "files/whole_file.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "core/host/host_memory.hpp"
#include "files/output_file.hpp"

namespace amasia {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

[[noreturn]] void fail_to_read(const fs::path& path, int error = errno) {
  throw InputError(fmt::format("cannot read '{}': {}", path.string(), std::generic_category().message(error)));
}

}  // namespace

std::string read_file(const fs::path& path) {
  const File opened(path == "-" ? nullptr : std::fopen(path.c_str(), "rb"));
  std::FILE* file = path == "-" ? stdin : opened.get();
  if (file == nullptr) fail_to_read(path);

  constexpr std::size_t kChunk = 1 << 16;
  std::string bytes;
  const auto make_room = [&](std::size_t room) {
    require_host_memory(room);
    bytes.reserve(room);
  };
  if (struct stat status{}; fstat(fileno(file), &status) == 0)
    make_room(static_cast<std::size_t>(status.st_size) + kChunk);
  for (std::size_t got = kChunk; got == kChunk;) {
    const std::size_t before = bytes.size();
    if (before + kChunk > bytes.capacity()) make_room(2 * before + kChunk);
    bytes.resize(before + kChunk);
    got = std::fread(bytes.data() + before, 1, kChunk, file);
    bytes.resize(before + got);
  }
  if (std::ferror(file) != 0) fail_to_read(path);
  return bytes;
}

void write_file(const fs::path& path, std::initializer_list<std::string_view> parts) {
  OutputFile file(path);
  for (const std::string_view part : parts) file.write(part);
  file.finish();
}

}  // namespace amasia
