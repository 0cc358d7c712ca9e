#pragma once

#include <string>
#include <vector>

namespace amasia {

struct ReportOptions {
  std::vector<std::string> files;
  std::string output;
  std::string charts;  ///< a folder for the SVG files, or ""
};

/// `amasia report`.
void write_report(const ReportOptions& options);

}  // namespace amasia
