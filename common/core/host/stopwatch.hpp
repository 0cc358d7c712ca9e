#pragma once

#include <chrono>
#include <utility>

namespace amasia {

/// Wall-clock time on the host, in seconds.
class Stopwatch {
 public:
  [[nodiscard]] double elapsed() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

  /// The time since the last lap ended.
  double lap() {
    const auto now = Clock::now();
    return std::chrono::duration<double>(now - std::exchange(start_, now)).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace amasia
