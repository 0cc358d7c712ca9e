#pragma once

#include <filesystem>
#include <string>

#include "harness/records/record.hpp"

namespace amasia {

/// What `amasia run` shows. Progress goes to standard error. Unless it is verbose, that is one line, on a terminal
/// alone.
class Screen {
 public:
  explicit Screen(bool is_verbose) : is_verbose_(is_verbose) {}
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  ~Screen() { overwrite(""); }

  static void announce_long_run(std::size_t rows, std::size_t launches);
  void show_launch(std::size_t number, std::size_t total);
  void show_row(const Result& row, std::size_t number, std::size_t total) const;
  void show_progress(const Result& row, const std::string& line) const;
  /// A summary or every table, and then the verdict.
  void conclude(const Record& record, const std::filesystem::path& folder, const std::filesystem::path& report) const;

 private:
  void show(const std::string& start, const std::string& text) const;
  void overwrite(const std::string& line) const;

  bool is_verbose_;
  std::string launch_;
};

}  // namespace amasia
