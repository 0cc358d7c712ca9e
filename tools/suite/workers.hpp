// All device work is done by binaries in child processes, so that a driver's crash or hang costs one row and not the
// run.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/records/record.hpp"
#include "tools/suite/catalogue.hpp"
#include "tools/suite/child.hpp"
#include "tools/suite/scratch_file.hpp"

namespace amasia {

/// Starts the program with one of the requests in harness/program/protocol.hpp, and waits for it.
Ending run_worker_of(const Program& program, const std::string& request, const Arguments& options,
                     double timeout_seconds, const Listener& listener = {});

/// A blank result for each device of these backends, and the reason for each backend that has none.
Record find_devices(const Catalogue& catalogue, const std::vector<std::string>& backends, double timeout_seconds);

/// A row to run: a result that names its case, target and variant, and the binary that has the variant.
struct Turn {
  Result blank;
  const Program* program = nullptr;
};

/// A case's workers. Each leaves its image in `samples`. Where one fails for lack of room there, these throw InputError
/// and blame no row.
struct Workers {
  const Case& task;
  double timeout_seconds;

  /// Returns nothing, or a result whose status and message say why there is no reference.
  [[nodiscard]] std::optional<Result> save_reference(const Program& program, const ScratchFile& samples,
                                                     const Listener& listener) const;

  /// Returns a record with that one row. A failure becomes the row's status.
  [[nodiscard]] Record run(const Turn& turn, Arguments options, const ScratchFile& samples,
                           const Listener& listener) const;
};

}  // namespace amasia
