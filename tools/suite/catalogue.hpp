#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/program/protocol.hpp"
#include "harness/running/case.hpp"
#include "tools/suite/run_options.hpp"

namespace amasia {

/// A binary, and what it says that it can run.
struct Program {
  std::filesystem::path path;
  Offer offer;
  bool is_guest = false;  ///< from --with
  std::string failure{};  ///< why one of ours did not say
};

/// One variant of one program.
struct Entrant {
  const Program* program;
  std::string variant;
};

/// The binaries that a run can use: the ALGORITHM_BACKEND ones beside this program, and those of --with.
class Catalogue {
 public:
  Catalogue() = default;
  /// Asks each what it can run. Throws InputError for a guest that cannot take part, and for a backend or variant in
  /// the options that is unknown.
  explicit Catalogue(const RunOptions& options);

  /// With those that this build lacks.
  [[nodiscard]] const std::vector<std::string>& backends() const { return backends_; }
  /// One that can list the backend's devices, or null if it has no binaries.
  [[nodiscard]] const Program* program_for(const std::string& backend) const;
  /// The variants that the options allow, ours first. A binary that did not answer has one, which will fail.
  [[nodiscard]] std::vector<Entrant> entrants(const Case& task, const std::string& backend) const;
  /// Changes when a guest is rebuilt. It is "" without any.
  [[nodiscard]] std::string checksum_of_guests() const;

 private:
  void add_own(const std::string& backend, const RunOptions& options);
  void add_guest(const std::filesystem::path& path);
  void check_names(const RunOptions& options) const;

  std::vector<std::string> backends_;
  std::vector<Program> programs_;
  std::vector<std::string> wanted_variants_;
};

/// Why a backend has no binaries.
std::string why_absent(const std::string& backend);

}  // namespace amasia
