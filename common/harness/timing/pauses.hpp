#pragma once

namespace amasia {

/// From now on, notices when the process is continued after a stop, as after Ctrl-Z.
void count_pauses();
unsigned pauses();

/// Returns `measure()`, which runs again if the process was stopped meanwhile. A process that is stopped all the time
/// still comes to an end.
template <class Measure>
auto without_pauses(const Measure& measure) {
  constexpr int kMostAttempts = 4;
  for (int attempt = 1;; ++attempt) {
    const unsigned before = pauses();
    auto measured = measure();
    if (pauses() == before || attempt == kMostAttempts) return measured;
  }
}

}  // namespace amasia
