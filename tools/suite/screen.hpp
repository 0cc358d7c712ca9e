// What `amasia run` shows on the terminal.

#pragma once

#include <cstddef>
#include <string>

#include "harness/records/record.hpp"

namespace amasia {

// Progress goes to standard error.
void show_row(const Result& row, std::size_t number, std::size_t total);
void show_progress(const Result& row, const std::string& line);

void print_tables(const Record& record);

}  // namespace amasia
