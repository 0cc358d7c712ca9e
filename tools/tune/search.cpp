#include "tools/tune/search.hpp"

#include <utility>

namespace amasia {
namespace {

constexpr std::size_t kPairsToScreen = 5;
constexpr std::size_t kPairsToConfirm = 11;
constexpr std::size_t kPairsToClose = 31;
constexpr double kRatioToLead = 0.99;  // of the leader's

bool is_surely_under(const Samples& ratios, double limit) {
  return median(ratios) < limit && median_interval(ratios).high < 1;
}

}  // namespace

Search::Search(const ShapeChoices& choices, double least_gain)
    : neighbours_(choices), least_gain_(least_gain), leader_(choices.defaults.front()), result_{choices.key} {}

std::optional<Challenge> Search::next(bool has_time) {
  if (step_ == Step::confirming) return Challenge{challenger_, kPairsToConfirm};
  if (step_ != Step::screening) return std::nullopt;
  if (const auto shape = has_time ? neighbours_.next(leader_) : std::nullopt) {
    ++tried_;
    challenger_ = *shape;
    return Challenge{challenger_, kPairsToScreen};
  }
  was_cut_short_ = !has_time;
  step_ = std::exchange(is_leader_new_, false) ? Step::closing : Step::over;
  return step_ == Step::closing ? std::optional(Challenge{leader_, kPairsToClose}) : std::nullopt;
}

void Search::reopen() {
  step_ = Step::screening;
  was_cut_short_ = false;
}

void Search::take(const Duel& duel) {
  const Samples ratios = duel.ratios();
  const double bar = kRatioToLead * leader_ratio_;
  if (step_ == Step::screening) {
    if (!result_.shape) result_.seconds = result_.default_seconds = median(duel.default_seconds);
    if (median(ratios) < bar) step_ = Step::confirming;
  } else if (step_ == Step::confirming) {
    step_ = Step::screening;
    if (!is_surely_under(ratios, bar)) return;
    leader_ = challenger_;
    is_leader_new_ = true;
    leader_ratio_ = median(ratios);
    keep_if_faster(duel);
  } else {
    step_ = Step::over;
    keep_if_faster(duel);
  }
}

void Search::take_failure() {
  if (step_ != Step::closing) {
    step_ = Step::screening;
    return;
  }
  step_ = Step::over;
  result_.shape.reset();
  result_.seconds = result_.default_seconds;
}

void Search::keep_if_faster(const Duel& duel) {
  const Samples ratios = duel.ratios();
  result_.shape = is_surely_under(ratios, 1 - least_gain_) ? std::optional(leader_) : std::nullopt;
  result_.default_seconds = median(duel.default_seconds);
  result_.seconds = result_.default_seconds * (result_.shape ? median(ratios) : 1);
}

}  // namespace amasia
