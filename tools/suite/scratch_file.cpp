#include "tools/suite/scratch_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "core/text/format.hpp"
#include "files/whole_file.hpp"

namespace amasia {
namespace {

std::string folder() {
  const char* chosen = std::getenv("TMPDIR");
  return chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
}

[[noreturn]] void fail(const std::string& what, int error) {
  throw InputError(fmt::format("cannot keep {} in '{}': {}. Make room there, or set TMPDIR to another folder", what,
                               folder(), std::generic_category().message(error)));
}

}  // namespace

ScratchFile::ScratchFile() {
  std::string name = folder() + "/amasia-XXXXXX";
  file_ = Descriptor(mkstemp(name.data()));
  if (file_.get() < 0) fail("a temporary file", errno);
  unlink(name.c_str());
}

ScratchFile::ScratchFile(std::string_view contents) : ScratchFile() {
  if (!contents.empty()) require_room(contents.size());
  write_file(path(), {contents});
}

void ScratchFile::require_room(std::size_t bytes) const {
  const int error = posix_fallocate(file_.get(), 0, static_cast<off_t>(bytes));
  if (error != 0) fail("a temporary file of " + format_bytes(bytes), error);
}

}  // namespace amasia
