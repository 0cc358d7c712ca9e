#pragma once

#include <functional>
#include <string>
#include <vector>

namespace amasia {

/// The processes that run the suite together: the ranks of an MPI job, or this one alone.
class Cluster {
 public:
  /// Throws InputError if MPI is wanted from a build without it.
  explicit Cluster(bool use_mpi);
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;
  ~Cluster() = default;

  [[nodiscard]] bool uses_mpi() const { return uses_mpi_; }
  [[nodiscard]] int rank() const { return rank_; }
  /// The one rank that prints and saves.
  [[nodiscard]] bool is_first() const { return rank_ == 0; }

  // All the ranks must make these calls, in the same order.

  /// Every rank's text, in order.
  [[nodiscard]] std::vector<std::string> gather(const std::string& own) const;
  void wait_for_all() const { static_cast<void>(gather("")); }
  /// Runs `step`. If it throws on any rank, MPI is shut down and it throws on all, so that none waits for the others.
  void together(const std::function<void()>& step);
  /// Shuts MPI down. A rank that ends without this makes the launcher stop the others.
  void finish() const;

 private:
  bool uses_mpi_;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace amasia
