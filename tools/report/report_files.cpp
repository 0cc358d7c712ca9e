#include "tools/report/report_files.hpp"

#include <fmt/format.h>

#include <map>

#include "amasia/error.hpp"
#include "core/text/text.hpp"
#include "files/destination.hpp"
#include "files/whole_file.hpp"
#include "tools/report/report.hpp"

namespace amasia {

void write_report(const ReportOptions& options) {
  namespace fs = std::filesystem;
  const std::map<std::string, std::string (*)(const Report&)> formats = {
      {".HTML", to_html}, {".HTM", to_html}, {".MD", to_markdown}, {".TEX", to_latex}};
  const auto format = formats.find(upper_case(fs::path(options.output).extension().string()));
  if (format == formats.end()) {
    throw InputError(fmt::format("cannot write '{}': the name must end in .tex, .html or .md", options.output));
  }
  std::vector<NamedRecord> records;
  records.reserve(options.files.size());
  for (const fs::path file : options.files) {
    // The rest of the path is the author's own affair.
    records.push_back({(file.parent_path().filename() / file.filename()).string(), read_record(file)});
  }
  const Report report = make_report(records);
  const auto write = [&](const fs::path& path, const std::string& text) {
    for (const std::string& file : options.files) refuse_to_destroy(path, file, "a result file");
    write_file(path, {text});
  };
  write(options.output, format->second(report));
  if (options.charts.empty()) return;
  fs::create_directories(options.charts);
  for (const Report::Section& section : report.sections) {
    for (const Figure& figure : section.figures) write(fs::path(options.charts) / (figure.name + ".svg"), figure.svg);
  }
}

}  // namespace amasia
