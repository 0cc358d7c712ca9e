#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <string>
#include <thread>

#include "harness/algorithms/problem.hpp"

namespace amasia {

using Say = std::function<void(const std::string& line)>;

/// For as long as it lives, says how far some slow work has come: first after `delay`, and then less and less often.
class Progress {
 public:
  Progress(const std::string& work, std::size_t steps, const Say& say,
           std::chrono::milliseconds delay = std::chrono::seconds(3));

  /// Counts a step.
  [[nodiscard]] AfterStep counter() {
    return [this] { done_.fetch_add(1, std::memory_order_relaxed); };
  }

 private:
  std::atomic<std::size_t> done_ = 0;
  std::jthread speaker_;
};

/// Problem::reference(), with its progress.
AnyImage compute_reference(const Problem& problem, const AnyImage& input, const Say& say);

}  // namespace amasia
