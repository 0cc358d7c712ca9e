// Ending a long run early, as Ctrl-C does in Python. A kernel's long loops end once is_interrupted() holds, and their
// parallel region then throws. So no later pass reads what they left undone.

#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <stdexcept>
#include <utility>

namespace amasia::openmp {

/// The output is unfinished, and the plan must not run again.
class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("the run was interrupted") {}
};

class Interruption {
 public:
  /// A few times a second, the thread that runs a plan calls `is_wanted`, which must not throw.
  explicit Interruption(std::function<bool()> is_wanted);

  /// Any thread of the run may call this.
  bool has_come();

 private:
  std::function<bool()> is_wanted_;
  std::chrono::nanoseconds next_look_;
  std::atomic<bool> has_come_ = false;
};

/// While it lives, this thread's work heeds an interruption, or none.
class Heeding {
 public:
  explicit Heeding(Interruption* interruption) : before_(std::exchange(current_, interruption)) {}
  Heeding(const Heeding&) = delete;
  Heeding& operator=(const Heeding&) = delete;
  ~Heeding() { current_ = before_; }

  [[nodiscard]] static Interruption* current() { return current_; }

 private:
  static inline thread_local constinit Interruption* current_ = nullptr;
  Interruption* before_;
};

inline bool is_interrupted(Interruption* interruption = Heeding::current()) {
  return interruption != nullptr && interruption->has_come();
}

inline void throw_if_interrupted() {
  if (is_interrupted()) throw Interrupted();
}

}  // namespace amasia::openmp
