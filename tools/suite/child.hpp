#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tools/suite/interrupts.hpp"

namespace amasia {

/// What to do about a child's messages while it runs.
struct Listener {
  std::function<void(const std::string& line)> on_progress = [](const std::string&) {};
  /// If set, a child that is ready to time waits for this to return.
  std::function<void()> on_ready{};
  /// Returns the reply to a child's question.
  std::function<std::string(const std::string& question)> on_question{};
  /// Once this is true, the child is stopped.
  std::function<bool()> is_out_of_time = [] { return false; };
};

struct Ending {
  std::optional<std::string> answer;
  /// "" if it answered and exited with 0. Otherwise what happened, with the end of its standard error.
  std::string failure;
};

/// Runs a worker, with no shell. It is killed if its variant works for `timeout_seconds` at a stretch. Time in which it
/// or this process is stopped does not count.
Ending run_child(const std::vector<std::string>& command, double timeout_seconds, const Listener& listener = {});

}  // namespace amasia
