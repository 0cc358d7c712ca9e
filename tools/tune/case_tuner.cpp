#include "tools/tune/case_tuner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "harness/baseline.hpp"
#include "harness/running/job.hpp"

namespace amasia {

CaseTuner::CaseTuner(const Case& task, Turn turn, Arguments kernel_options, Hooks hooks)
    : task_(task), turn_(std::move(turn)), options_(std::move(kernel_options)), hooks_(std::move(hooks)) {
  options_.merge(arguments_for(task));
  options_.insert(
      {{"variant", std::string(kDefaultVariant)}, {"device", std::to_string(turn_.blank.target.index.value_or(0))}});
}

void CaseTuner::run(Allowance allowance) {
  allowance_ = allowance;
  clock_ = {};
  const Listener listener{.on_progress = hooks_.say,
                          .on_question = [this](const std::string& question) { return reply_to(question); },
                          .is_out_of_time = [this] { return is_out_of_time(); }};
  if (search_) {
    search_->reopen();
  } else if (const auto excuse =
                 Workers{task_, allowance_.timeout}.save_reference(*turn_.program, reference_.emplace(), listener)) {
    obstacle_ = excuse->message;
    if (excuse->status == Status::failed) exit_status_ = kDeviceFailed;
  } else {
    options_["reference"] = reference_->path();
  }
  while (obstacle_.empty() && run_worker(listener)) {
  }
  if (is_out_of_time() && !obstacle_.empty()) obstacle_ = "the budget ran out", exit_status_ = kDone;
  if (!wants_more_time()) reference_.reset();
}

bool CaseTuner::run_worker(const Listener& listener) {
  const Ending ending = run_worker_of(*turn_.program, "tune", options_, allowance_.timeout, listener);
  const std::string wrong = ending.answer.value_or("");
  const std::string& fault = wrong.empty() ? ending.failure : wrong;
  if (fault.empty()) return false;
  if (!pending_ || !search_ || is_out_of_time()) {
    obstacle_ = "the default shape failed: " + fault;
    exit_status_ = wrong.empty() ? kDeviceFailed : kWrongResult;
    return false;
  }
  hooks_.say(fmt::format("{}: failed: {}", to_text(pending_->shape), fault));
  ++failures_;
  pending_.reset();
  search_->take_failure();
  allowance_.share += clock_.elapsed() - pending_since_;  // so that a hang does not end this case's search
  return true;
}

std::string CaseTuner::reply_to(const std::string& question) {
  const double now = clock_.elapsed();
  if (!search_) {
    const ShapeChoices choices = parse_choices(question);
    is_repeat_ = hooks_.is_known(choices.key);
    if (is_repeat_) return "";
    search_.emplace(choices, turn_.blank.is_gpu() ? kLeastGainOnGpu : kLeastGainOnCpu);
  } else if (pending_) {
    const Duel duel = parse_duel(question);
    search_->take(duel);
    hooks_.say(fmt::format("{}: {:.2f}x", to_text(pending_->shape), 1 / median(duel.ratios())));
    trial_seconds_ = std::max(now - pending_since_, 0.8 * trial_seconds_);
  }
  // A new shape may have to be confirmed, and the leader needs its last measurement.
  const bool has_time = now + trial_seconds_ < allowance_.share && now + 3 * trial_seconds_ < allowance_.most;
  pending_ = search_->next(has_time);
  pending_since_ = now;
  return pending_ ? to_text(*pending_) : "";
}

}  // namespace amasia
