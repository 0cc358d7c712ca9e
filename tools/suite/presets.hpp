#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/text/embedded.hpp"
#include "harness/running/case.hpp"

namespace amasia {

/// A file in data/presets, or a user's. docs/usage.md has the format.
struct Preset {
  struct Entry {
    Arguments options;
    /// A case that names a pattern is about that pattern, whatever the user's image.
    std::optional<std::string> pattern;
    std::vector<BatchSize> sizes;
    std::vector<BatchSize> batches;  ///< which are packed, and keep their size whatever the user's image
  };

  double budget_seconds = 0.25;
  std::size_t launches = 1;
  Packing layout = Packing::padded;  ///< of the sizes
  bool is_streamed = false;
  std::multimap<std::string, Entry>
      entries{};           ///< by algorithm. One that our own file does not name has its default options
  std::string checksum{};  ///< of a user's file
};

std::vector<std::string> preset_names();
/// Throws InputError, with the place and the choices, for an unknown name or a mistake in a file.
Preset find_preset(const std::string& name);

/// As parse_size(), or FRAMESxROWSxCOLS.
BatchSize parse_batch_size(const std::string& text);

/// Embedded at build time.
std::span<const EmbeddedFile> preset_files();

}  // namespace amasia
