#include "files/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <system_error>

#include "amasia/error.hpp"

namespace amasia {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kBeforeUmask = 0666;

/// The programs write one file at a time.
std::atomic<const char*> newest_draft = nullptr;

[[noreturn]] void fail_to_write(const fs::path& path, int error = errno) {
  throw InputError(fmt::format("cannot write '{}': {}", path.string(), std::generic_category().message(error)));
}

int close_file(std::FILE* file) { return std::fclose(file); }

fs::path link_to(int descriptor) { return fmt::format("/proc/self/fd/{}", descriptor); }

}  // namespace

OutputFile::OutputFile(fs::path path)
    : path_(std::move(path)), destination_(destination_of(path_)), file_(nullptr, close_file) {
  check_writable(path_);
  int descriptor = 0;
  if (destination_.is_replaceable) {
    descriptor = open_draft();
  } else if (destination_.descriptor) {
    static_cast<void>(std::fflush(nullptr));  // what the program has printed there comes first
    descriptor = fcntl(*destination_.descriptor, F_DUPFD_CLOEXEC, 0);
  } else {
    descriptor = open(destination_.path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  }
  if (descriptor >= 0) file_.reset(fdopen(descriptor, "wb"));
  if (!file_) {
    newest_draft = nullptr;
    fail_to_write(path_);
  }
}

OutputFile::~OutputFile() {
  if (draft_.empty()) return;
  unlink(draft_.c_str());
  const char* own = draft_.c_str();
  newest_draft.compare_exchange_strong(own, nullptr);
}

// A draft with no name goes with the process, however that ends.
int OutputFile::open_draft() {
  if (fs::exists(link_to(0).parent_path())) {
    const int unnamed = open(destination_.path.parent_path().c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, kBeforeUmask);
    if (unnamed >= 0) return unnamed;
  }
  name_draft();
  return open(draft_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, kBeforeUmask);
}

// Processes on several hosts, or in containers, may share a folder and a process number.
void OutputFile::name_draft() {
  std::uint64_t unique = 0;
  if (getentropy(&unique, sizeof(unique)) != 0) fail_to_write(path_);
  draft_ = destination_.path.parent_path() / fmt::format(".amasia-{:016x}.part", unique);
  newest_draft = draft_.c_str();
}

void OutputFile::write(std::string_view bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) fail_to_write(path_);
}

void OutputFile::write_with_seeks(const std::function<void(int descriptor)>& fill) {
  // A pipe or a device gets a copy of a temporary file.
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> spare(destination_.is_replaceable ? nullptr : std::tmpfile(),
                                                              close_file);
  if (!destination_.is_replaceable && !spare) fail_to_write(path_);
  try {
    fill(fileno(spare ? spare.get() : file_.get()));
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot write '{}': {}", path_.string(), error.what()));
  }
  if (!spare) return;
  std::array<char, 1 << 16> chunk{};
  for (off_t done = 0;;) {
    const ssize_t got = pread(fileno(spare.get()), chunk.data(), chunk.size(), done);
    if (got < 0) fail_to_write(path_);
    if (got == 0) return;
    write({chunk.data(), static_cast<std::size_t>(got)});
    done += got;
  }
}

void OutputFile::finish() {
  if (std::fflush(file_.get()) != 0) fail_to_write(path_);
  if (destination_.is_replaceable) {
    const int descriptor = fileno(file_.get());
    if (struct stat old{}; stat(destination_.path.c_str(), &old) == 0) fchmod(descriptor, old.st_mode & ALLPERMS);
    if (draft_.empty()) {
      name_draft();
      if (linkat(AT_FDCWD, link_to(descriptor).c_str(), AT_FDCWD, draft_.c_str(), AT_SYMLINK_FOLLOW) != 0)
        fail_to_write(path_);
    }
  }
  if (close_file(file_.release()) != 0) fail_to_write(path_);
  if (destination_.is_replaceable && std::rename(draft_.c_str(), destination_.path.c_str()) != 0) fail_to_write(path_);
}

void check_writable(const fs::path& path) {
  if (path.empty()) fail_to_write(path, ENOENT);
  const Destination destination = destination_of(path);
  if (destination.descriptor) {
    const int mode = fcntl(*destination.descriptor, F_GETFL);
    if (mode < 0 || (mode & O_ACCMODE) == O_RDONLY) fail_to_write(path, EBADF);
    return;
  }
  std::error_code absent;
  if (fs::is_directory(destination.path, absent)) fail_to_write(path, EISDIR);
  if (access(destination.path.c_str(), W_OK) != 0 && (errno != ENOENT || !destination.is_replaceable))
    fail_to_write(path);
  if (destination.is_replaceable && access((destination.path.parent_path() / "").c_str(), W_OK) != 0)
    fail_to_write(path);
}

void remove_unfinished_file() noexcept {
  if (const char* draft = newest_draft) unlink(draft);
}

}  // namespace amasia
