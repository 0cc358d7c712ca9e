#include "amasia/table_file.hpp"

#include <fmt/format.h>

#include "core/operations/measure.hpp"
#include "core/text/text.hpp"
#include "files/output_file.hpp"

namespace amasia {

void check_table_path(const std::filesystem::path& path) {
  if (upper_case(path.extension().string()) != ".CSV")
    throw InputError(fmt::format("cannot write '{}': only a .csv file can hold a table", path.string()));
  check_writable(path);
}

void write_table(const std::filesystem::path& path, std::span<const Object> objects) {
  check_table_path(path);
  OutputFile file(path);
  std::string line;
  const auto write_line = [&](const auto& text_of) {
    line.clear();
    for (const ObjectColumn& column : kObjectColumns) line.append(text_of(column)).push_back(',');
    line.back() = '\n';
    file.write(line);
  };
  write_line([](const ObjectColumn& column) { return column.name; });
  for (const Object& object : objects) write_line([&](const ObjectColumn& column) { return column.text_of(object); });
  file.finish();
}

}  // namespace amasia
