#pragma once

#include <optional>
#include <string>
#include <vector>

#include "amasia/tuning.hpp"
#include "tools/suite/workers.hpp"

namespace amasia {

/// What --tuning and --portable mean for a run's rows. A device that the file does not name keeps its defaults.
class KernelSettings {
 public:
  /// Throws InputError for a damaged file.
  explicit KernelSettings(const Arguments& settings = {});

  [[nodiscard]] const std::string& checksum() const { return checksum_; }
  /// Throws InputError if the file is for none of the targets, or if one of them refuses its values.
  void check(const std::vector<Result>& targets, const Catalogue& catalogue, double timeout_seconds) const;
  [[nodiscard]] Arguments options_for(const Turn& turn) const;

 private:
  bool is_portable_;
  Tuning tuning_;
  std::optional<ScratchFile> copy_;  ///< for the workers, since the file may change during the run, or be a pipe
  std::string checksum_;
};

}  // namespace amasia
