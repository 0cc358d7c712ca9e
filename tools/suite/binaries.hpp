#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "harness/records/record.hpp"
#include "tools/shared/case.hpp"
#include "tools/suite/child.hpp"

namespace amasia {

/// The ALGORITHM_BACKEND binaries beside this program. All device work goes through them, so that a driver's crash or
/// hang costs one row and not the run.
class Binaries {
 public:
  Binaries(const ScratchFolder& scratch, double timeout_seconds)
      : scratch_(scratch), timeout_seconds_(timeout_seconds) {}

  /// A blank result for each device of these backends, and the reason for each backend that has none.
  [[nodiscard]] Record find_devices(const std::vector<std::string>& backends) const;

  /// Returns nothing, or a result whose status and message say why there is no reference.
  [[nodiscard]] std::optional<Result> save_reference(const Case& task, const std::string& backend,
                                                     const std::filesystem::path& to) const;

  /// Runs the case on the device and variant that `blank` names, and returns a record with that one row. A failure
  /// becomes the row's status. If `before_timing` is given, the child waits for it once it is ready.
  [[nodiscard]] Record run(const Case& task, Result blank, const std::vector<std::string>& options,
                           const std::function<void()>& before_timing = {}) const;

 private:
  struct Outcome {
    std::optional<Record> record;
    std::string failure;

    /// Why the child has no result of its own.
    void explain(Result& row) const;
  };
  [[nodiscard]] Outcome run_for_record(std::vector<std::string> command,
                                       const std::function<void()>& when_stopped = {}) const;

  const ScratchFolder& scratch_;
  double timeout_seconds_;
};

}  // namespace amasia
