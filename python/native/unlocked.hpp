#pragma once

#include <nanobind/nanobind.h>
#include <unistd.h>

namespace amasia::python {

/// While it lives, this thread does not hold the GIL.
class Unlocked {
 public:
  Unlocked() = default;
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked() { lock(); }

  /// Runs the handlers of any signals that have come. If one raises, as Ctrl-C's does, its exception stays set.
  bool has_signal_raised() noexcept {
    lock();
    const bool has_raised = PyErr_CheckSignals() != 0;
    state_ = PyEval_SaveThread();
    return has_raised;
  }

 private:
  /// An interpreter that is exiting ends a daemon thread here by unwinding it, which C++ would turn into an abort.
  void lock() noexcept {
    try {
      PyEval_RestoreThread(state_);
    } catch (...) {
      for (;;) pause();
    }
  }

  PyThreadState* state_ = PyEval_SaveThread();
};

}  // namespace amasia::python
