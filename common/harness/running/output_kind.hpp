#pragma once

#include <filesystem>
#include <string_view>

#include "harness/algorithms/algorithm.hpp"

namespace amasia {

/// How a binary saves its algorithm's output: as levels, labels or a table.
struct OutputKind {
  std::string_view default_name;
  std::string_view example_name;
  std::string_view extensions;
  /// Throws InputError unless the output of so many frames can be written there.
  void (*check_path)(const std::filesystem::path& path, std::size_t frames);
  bool has_levels = false;
};

OutputKind output_kind(const Algorithm& algorithm);

void save_output(const std::filesystem::path& path, const AnyImage& output);

}  // namespace amasia
