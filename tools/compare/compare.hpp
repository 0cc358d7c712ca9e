#pragma once

#include <string>

namespace amasia {

struct CompareOptions {
  std::string a;
  std::string b;
  std::string a_target;  ///< such as "cuda:0"; all of the file's targets if empty
  std::string b_target;
  double tolerance_percent = 0;
  bool fail_if_slower = false;
  bool markdown = false;
  std::string time = "compute";  ///< or "end-to-end" or "streamed"
  std::string a_variant{};       ///< all of them if empty
  std::string b_variant{};
};

/// `amasia compare`. Returns the exit status.
int compare_files(const CompareOptions& options);

}  // namespace amasia
