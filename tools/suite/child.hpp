#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace amasia {

/// Thrown in place of a child's outcome once SIGINT, SIGTERM or SIGHUP has arrived.
struct Interrupted : std::exception {};

/// Makes those signals stop the child in progress and throw Interrupted, where they would end this process.
void catch_interrupts();
void throw_if_interrupted();

/// Runs a program, with no shell, and kills it after `timeout_seconds`. Its standard error goes to the file `log`.
/// Returns "" if it exits with 0, and otherwise what happened, with the end of that file. A program that
/// stops itself is continued once `when_stopped` returns.
std::string run_child(const std::vector<std::string>& command, const std::filesystem::path& log, double timeout_seconds,
                      const std::function<void()>& when_stopped = {});

/// A new folder for temporary files, which is removed with this object.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace amasia
