#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "core/host/stopwatch.hpp"

namespace amasia {

/// With more waiting on average, a time is starved. One busy neighbour on a core keeps a thread waiting half the time.
inline constexpr double kMostWaitingThreads = 0.25;

/// Watches for threads that are ready to run but have no core, as Linux's scheduler counts them. Where the others spin
/// for such a thread, a kernel can be steady at hundreds of times its true time.
class CoreWaits {
 public:
  explicit CoreWaits(std::filesystem::path threads = "/proc/self/task");

  /// How many threads have been waiting since then, on average. Nothing if the scheduler does not say.
  [[nodiscard]] std::optional<double> waiting_threads() const;

 private:
  using Waits = std::map<std::filesystem::path, double>;
  [[nodiscard]] Waits seconds_waited() const;

  std::filesystem::path threads_;
  Stopwatch clock_;
  Waits before_;
};

}  // namespace amasia
