// Writes each result file that the C++ reader takes again as NAME.full, with all its fields, for Python's tests.

#include <iostream>
#include <span>

#include "files/whole_file.hpp"
#include "harness/records/record.hpp"

int main(int argc, char** argv) {
  for (std::filesystem::path path : std::span(argv + 1, argv + argc)) {
    try {
      const std::string json = amasia::to_json(amasia::read_record(path));
      amasia::write_file(path.replace_extension(".full"), {json});
    } catch (const std::exception& error) {
      std::cerr << error.what() << '\n';
    }
  }
}
