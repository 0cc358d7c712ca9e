#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <string_view>

#include "files/destination.hpp"

namespace amasia {

/// A file that is being written. It takes the place of an existing one only when finish() succeeds, and otherwise
/// leaves nothing behind. Every failure is an InputError that names the path and the cause.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  /// In place of write(), for a format that goes back over what it wrote. `fill` gets the descriptor of an empty file.
  void write_with_seeks(const std::function<void(int descriptor)>& fill);
  void finish();

 private:
  int open_draft();
  void name_draft();

  std::filesystem::path path_;
  Destination destination_;
  std::filesystem::path draft_;  ///< empty while the draft has no name
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

/// Throws now the InputError that an OutputFile would throw for this path after a long run.
void check_writable(const std::filesystem::path& path);

/// For the handler of a signal that ends the process. Drafts need it only on file systems, such as NFS, that have no
/// unnamed files.
void remove_unfinished_file() noexcept;

}  // namespace amasia
