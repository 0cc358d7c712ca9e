#pragma once

#include <optional>
#include <vector>

#include "tools/suite/workers.hpp"

namespace amasia {

/// Runs one case on this process's targets. It holds the case's reference for all the launches, and each output of the
/// first until it has been compared with the later ones.
class CaseRunner {
 public:
  CaseRunner(const Case& task, double timeout_seconds) : workers_{task, timeout_seconds} {}

  /// Takes note of a row that an interrupted run finished.
  void adopt(const Turn& turn, const Result& row) { done_.push_back({turn, row}); }

  /// Returns the row, with its thumbnails. `options` say how to time it.
  Record run(const Turn& turn, Arguments options, const Listener& listener = {});

  /// A further launch of a row. Its output is verified, and not kept.
  Record run_again(const Turn& turn, Arguments options, const Listener& listener);
  /// Compares the newest row's output with the same variant's on the targets before it. A guest's is also compared with
  /// those of our variants on its own target.
  std::vector<CrossCheck> cross_check_newest();

  void forget_outputs() { done_.clear(); }
  void forget_reference() { reference_.reset(); }

 private:
  struct Done {
    Turn turn;
    Result row;
    std::optional<ScratchFile> output{};
  };

  Record launch(const Turn& turn, Arguments options, const ScratchFile& output, const Listener& listener);
  std::optional<AnyImage> output_of(Done& done) const;

  Workers workers_;
  std::optional<ScratchFile> reference_;
  std::optional<Result> no_reference_;
  std::vector<Done> done_;
};

}  // namespace amasia
