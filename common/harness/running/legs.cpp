#include "harness/running/legs.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace amasia {
namespace {

/// The variant's own result after some steps.
struct Milestone {
  int steps;
  const AnyImage* image;
};

/// Judges legs in order, until one is wrong.
class LegJudge {
 public:
  LegJudge(const Legs& legs, const RunShorter& run, AfterStep after_verified_step)
      : legs_(legs), run_(run), after_verified_step_(std::move(after_verified_step)) {}

  void judge_halves(Milestone start, Milestone end) {
    const int steps = start.steps + (end.steps - start.steps) / 2;
    const AnyImage middle = run_(legs_.shortened(steps).operation);
    judge(start, {steps, &middle});
    if (all_.holds()) judge({steps, &middle}, end);
  }

  [[nodiscard]] const Agreement& agreement() const { return all_; }

 private:
  void judge(Milestone start, Milestone end) {
    const Problem leg = legs_.shortened(end.steps - start.steps);
    const Agreement own = compare_images(*end.image, leg.reference(*start.image), leg.tolerance);
    if (!own.holds() && leg.steps > legs_.most_steps_unhalved) {
      judge_halves(start, end);
    } else if (!own.holds()) {
      all_ = {own.tolerance, own.max_difference, own.wrong_pixels,
              fmt::format("{}, in the leg from {} to {}", own.first_wrong, start.steps, end.steps), all_.legs + 1};
    } else {
      all_ = {.tolerance = std::max(all_.tolerance, own.tolerance),
              .max_difference = std::max(all_.max_difference, own.max_difference),
              .legs = all_.legs + 1};
      for (int step = 0; step < leg.steps; ++step) after_verified_step_();
    }
  }

  const Legs& legs_;
  const RunShorter& run_;
  AfterStep after_verified_step_;
  Agreement all_;
};

}  // namespace

Agreement verify_in_legs(const Problem& problem, const Agreement& whole, const AnyImage& input, const AnyImage& output,
                         const RunShorter& run, const Say& say) {
  if (whole.holds() || !problem.legs || problem.steps <= problem.legs->most_steps_unhalved) return whole;
  Progress progress("Verifying in legs", static_cast<std::size_t>(problem.steps), say);
  LegJudge judge(*problem.legs, run, progress.counter());
  judge.judge_halves({0, &input}, {problem.steps, &output});
  return judge.agreement();
}

}  // namespace amasia
