#pragma once

#include <functional>
#include <optional>
#include <string>

#include "core/host/stopwatch.hpp"
#include "harness/program/exit_status.hpp"
#include "tools/suite/workers.hpp"
#include "tools/tune/search.hpp"

namespace amasia {

/// Seconds from now on.
struct Allowance {
  double share;    ///< after which no new shape is started
  double most;     ///< after which the worker is stopped
  double timeout;  ///< for one shape
};

/// Searches one case's shapes on one device. A worker tries them, and a new one takes over whenever a shape fails.
class CaseTuner {
 public:
  struct Hooks {
    std::function<void(const std::string& line)> say;
    /// Whether an earlier case had the same kernel and size, which ends this one.
    std::function<bool(const ShapeKey&)> is_known;
  };

  CaseTuner(const Case& task, Turn turn, Arguments kernel_options, Hooks hooks);

  /// A later call goes on from where the time ran out. Throws Interrupted, and then search() has the best so far.
  void run(Allowance allowance);
  [[nodiscard]] bool wants_more_time() const { return search_ && search_->was_cut_short() && obstacle_.empty(); }

  [[nodiscard]] std::string label() const { return task_.key().label(); }
  [[nodiscard]] const Result& device() const { return turn_.blank; }
  /// Nothing, if the default shape never ran.
  [[nodiscard]] const std::optional<Search>& search() const { return search_; }
  /// Why the search did not start or go on, or "".
  [[nodiscard]] const std::string& obstacle() const { return obstacle_; }
  [[nodiscard]] bool is_repeat() const { return is_repeat_; }
  [[nodiscard]] int exit_status() const { return exit_status_; }
  [[nodiscard]] std::size_t failures() const { return failures_; }

 private:
  /// Returns whether another worker should take over.
  bool run_worker(const Listener& listener);
  std::string reply_to(const std::string& question);
  [[nodiscard]] bool is_out_of_time() const { return clock_.elapsed() > allowance_.most; }

  const Case& task_;
  Turn turn_;
  Arguments options_;
  Allowance allowance_{};
  Hooks hooks_;
  Stopwatch clock_;
  std::optional<ScratchFile> reference_;
  std::optional<Search> search_;
  std::optional<Challenge> pending_;
  double pending_since_ = 0;
  double trial_seconds_ = 0;  ///< what a new shape has lately cost
  std::string obstacle_;
  bool is_repeat_ = false;
  int exit_status_ = kDone;
  std::size_t failures_ = 0;
};

}  // namespace amasia
