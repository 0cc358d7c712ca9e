#pragma once

#include "core/devices/backend.hpp"
#include "harness/running/cores.hpp"

namespace amasia {

/// For as long as it lives, each of a device's host threads has its own share of the cores that the caller may use.
/// Beside other work, the scheduler would put two on one core, where each spins through the other's turn.
///
/// A share is as wide as it can be, so that programs which run side by side with few threads do not pile up on the same
/// cores. It does nothing if the environment says how OpenMP's threads are to be placed.
class BoundThreads {
 public:
  /// A thread inherits the cores of the one that starts it. So the caller stays free if the kernel may start some.
  BoundThreads(Instruments& instruments, bool kernel_may_start_threads);
  BoundThreads(const BoundThreads&) = delete;
  BoundThreads& operator=(const BoundThreads&) = delete;
  ~BoundThreads();

  /// Puts the binding among a device's facts.
  void describe(Facts& facts) const;

 private:
  Instruments& instruments_;
  bool caller_is_free_;
  Cores before_;  ///< none if nothing was bound
};

}  // namespace amasia
