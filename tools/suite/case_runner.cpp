#include "tools/suite/case_runner.hpp"

#include <span>
#include <utility>

namespace amasia {

Record CaseRunner::launch(const Turn& turn, Arguments options, const ScratchFile& output, const Listener& listener) {
  if (!reference_ && turn.program->failure.empty()) {
    no_reference_ = workers_.save_reference(*turn.program, reference_.emplace(), listener);
  }
  if (no_reference_) {
    Record outcome{.results = {turn.blank}};
    outcome.results[0].status = no_reference_->status;
    outcome.results[0].message = no_reference_->message;
    return outcome;
  }
  if (reference_) options["reference"] = reference_->path();
  return workers_.run(turn, std::move(options), output, listener);
}

Record CaseRunner::run(const Turn& turn, Arguments options, const Listener& listener) {
  ScratchFile output;
  Record outcome = launch(turn, std::move(options), output, listener);
  Done& done = done_.emplace_back(Done{turn, outcome.results[0]});
  if (done.row.agreement) done.output = std::move(output);
  return outcome;
}

Record CaseRunner::run_again(const Turn& turn, Arguments options, const Listener& listener) {
  options["again"] = "true";
  return launch(turn, std::move(options), ScratchFile(), listener);
}

std::optional<AnyImage> CaseRunner::output_of(Done& done) const {
  if (!done.output) {  // it went with the interrupted run
    ScratchFile again;
    if (!workers_.run(done.turn, {{"once", "true"}, {"no-verify", "true"}}, again, {}).results[0].is_timed())
      return std::nullopt;
    done.output = std::move(again);
  }
  return read_samples(done.output->path(), workers_.task.problem().output);
}

std::vector<CrossCheck> CaseRunner::cross_check_newest() {
  Done& newest = done_.back();
  const Result& row = newest.row;
  std::vector<CrossCheck> checks;
  std::optional<AnyImage> own;
  for (Done& other : std::span(done_).first(done_.size() - 1)) {
    const bool is_host_of_guest = newest.turn.program->is_guest && !other.turn.program->is_guest &&
                                  other.turn.blank.target == newest.turn.blank.target;
    if (!row.agreement || !other.row.agreement || (other.row.variant != row.variant && !is_host_of_guest)) continue;
    if (!own) own = output_of(newest);
    const std::optional<AnyImage> theirs = output_of(other);
    if (!own || !theirs) continue;
    // Each may be a whole tolerance from the reference, on opposite sides.
    checks.push_back({row.key,
                      {row.target, row.variant},
                      {other.row.target, other.row.variant},
                      compare_images(*own, *theirs, 2 * row.agreement->tolerance),
                      row.is_in_legs() || other.row.is_in_legs()});
  }
  return checks;
}

}  // namespace amasia
