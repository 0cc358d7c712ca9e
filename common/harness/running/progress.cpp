#include "harness/running/progress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>

#include "core/host/stopwatch.hpp"

namespace amasia {

Progress::Progress(const std::string& work, std::size_t steps, const Say& say, std::chrono::milliseconds delay)
    : speaker_([this, work, steps, say, delay](const std::stop_token& stop) {
        const Stopwatch clock;
        std::mutex unshared;
        std::unique_lock lock(unshared);
        std::condition_variable_any alarm;
        for (auto wait = delay; !alarm.wait_for(lock, stop, wait, [&] { return stop.stop_requested(); });
             wait = std::min(2 * wait, 10 * delay)) {
          const std::size_t done = done_;
          say(fmt::format("{}: {}{:.0f} s so far", work, done > 0 ? fmt::format("{}%, ", 100 * done / steps) : "",
                          clock.elapsed()));
        }
      }) {}

AnyImage compute_reference(const Problem& problem, const AnyImage& input, const Say& say) {
  Progress progress("Computing the reference", static_cast<std::size_t>(problem.steps) * problem.input.frames, say);
  return problem.reference(input, progress.counter());
}

}  // namespace amasia
