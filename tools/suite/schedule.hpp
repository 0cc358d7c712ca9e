#pragma once

#include <optional>
#include <vector>

#include "harness/running/case.hpp"
#include "tools/suite/run_options.hpp"
#include "tools/suite/scratch_file.hpp"

namespace amasia {

struct Schedule {
  std::vector<Case> cases;
  double budget_seconds = 0;  ///< unless the options give one
  std::size_t launches = 1;
  bool is_streamed = false;
  std::string preset_checksum{};
  /// The cases read this copy of the user's image, since the file may change during the run, or be a pipe.
  std::optional<ScratchFile> input{};
  std::string input_checksum{};
};

/// The preset's cases, as the options narrow and override them. Throws InputError if any could not run.
Schedule make_schedule(const RunOptions& options);

}  // namespace amasia
