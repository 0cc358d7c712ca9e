// What `amasia run` shows on the terminal.

#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

#include "harness/records/record.hpp"

namespace amasia {

// Progress goes to standard error.
void show_launch(std::size_t number, std::size_t total);
void show_row(const Result& row, std::size_t number, std::size_t total);
void show_progress(const Result& row, const std::string& line);

void print_tables(const Record& record);
/// What stays on the screen: the fastest target for each case, the scores, the verdict and where the files are.
void print_conclusion(const Record& record, const std::filesystem::path& folder, const std::filesystem::path& report);

}  // namespace amasia
