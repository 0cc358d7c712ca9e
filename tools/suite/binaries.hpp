#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "records/record.hpp"
#include "tools/shared/case.hpp"
#include "tools/suite/child.hpp"

namespace amasia {

inline constexpr std::array kBackendNames = {"openmp", "opencl", "cuda"};

/// The ALGORITHM_BACKEND binaries beside this program. All device work goes through them, so that a driver's crash or
/// hang costs one row and not the run.
class Binaries {
 public:
  Binaries(const ScratchFolder& scratch, double timeout_seconds)
      : scratch_(scratch), timeout_seconds_(timeout_seconds) {}

  /// A blank result for each device of these backends, and the reason for each backend that has none.
  [[nodiscard]] Record find_devices(const std::vector<std::string>& backends) const;

  /// Returns "", or what went wrong.
  [[nodiscard]] std::string save_reference(const Case& task, const std::string& backend,
                                           const std::filesystem::path& to) const;

  /// Runs the case on the device and variant that `blank` names. A failure becomes that row's status.
  [[nodiscard]] Result run(const Case& task, Result blank, const std::vector<std::string>& options) const;

 private:
  struct Outcome {
    std::optional<Record> record;
    std::string failure;
  };
  [[nodiscard]] Outcome run_for_record(std::vector<std::string> command) const;

  const ScratchFolder& scratch_;
  double timeout_seconds_;
};

}  // namespace amasia
