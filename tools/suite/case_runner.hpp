#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tools/suite/binaries.hpp"
#include "tools/suite/cluster.hpp"

namespace amasia {

/// Runs one case on this process's targets. It holds the case's reference, and each output until it has been compared
/// with the later ones.
class CaseRunner {
 public:
  CaseRunner(const Case& task, const Binaries& binaries, const Cluster& cluster)
      : task_(task), binaries_(binaries), cluster_(cluster) {}

  [[nodiscard]] Result blank_row(const Result& target) const;

  /// Takes note of a row that an interrupted run finished.
  void adopt(const Result& row) { rows_.push_back(row); }

  /// Returns the row, with its thumbnails. It meets the other ranks once, just before the timing.
  Record run(const Result& blank, std::vector<std::string> options);

  /// Compares the newest row's output with those of the same variant on the targets before it.
  [[nodiscard]] std::vector<CrossCheck> cross_check_newest() const;

 private:
  [[nodiscard]] std::filesystem::path output_of(std::size_t row) const { return files_ / std::to_string(row); }

  const Case& task_;
  const Binaries& binaries_;
  const Cluster& cluster_;
  ScratchFolder files_;
  bool tried_reference_ = false;
  std::optional<Result> no_reference_;
  std::vector<Result> rows_;
};

}  // namespace amasia
