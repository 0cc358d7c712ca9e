#pragma once

#include <span>
#include <vector>

#include "core/embedded.hpp"
#include "tools/shared/case.hpp"
#include "tools/suite/child.hpp"
#include "tools/suite/run_options.hpp"

namespace amasia {

/// The files in data/presets.
std::span<const EmbeddedFile> preset_files();

struct Schedule {
  std::vector<Case> cases;
  double budget_seconds = 0;   ///< unless the options give one
  std::string input_checksum;  ///< of the user's image, if there is one
};

/// The preset's cases, as the options narrow and override them. Throws InputError if any could not run.
/// An input that can be read only once is copied into `scratch`.
Schedule make_schedule(const RunOptions& options, const ScratchFolder& scratch);

}  // namespace amasia
