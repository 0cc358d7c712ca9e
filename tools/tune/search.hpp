#pragma once

#include <cstdint>
#include <optional>

#include "harness/program/tuning_protocol.hpp"
#include "tools/tune/neighbours.hpp"

namespace amasia {

inline constexpr double kLeastGainOnGpu = 0.02;
/// A CPU's times differ between processes by more than a smaller gain in one of them.
inline constexpr double kLeastGainOnCpu = 0.05;

/// Climbs from the default shape to faster ones. A shape that looks faster is timed afresh before it leads, and the
/// last leader once more, since the best of many measurements is partly luck.
class Search {
 public:
  /// A shape is kept only if it saves `least_gain` of the default's time.
  explicit Search(const ShapeChoices& choices, double least_gain = kLeastGainOnGpu);

  /// Nothing once the search is over. Without time for a new shape, it goes on to its last measurement.
  std::optional<Challenge> next(bool has_time);
  // One of these two follows each challenge.
  void take(const Duel& duel);
  void take_failure();

  /// Lets a search that ran out of time go on.
  void reopen();
  [[nodiscard]] bool was_cut_short() const { return was_cut_short_; }

  /// The best shape that has been shown to be really faster, if any.
  [[nodiscard]] const TunedShape& result() const { return result_; }
  [[nodiscard]] std::size_t tried() const { return tried_; }

 private:
  enum class Step : std::uint8_t { screening, confirming, closing, over };

  void keep_if_faster(const Duel& duel);

  Neighbours neighbours_;
  double least_gain_;
  WorkShape leader_;
  double leader_ratio_ = 1;
  bool is_leader_new_ = false;  ///< it has not had its last measurement
  bool was_cut_short_ = false;
  WorkShape challenger_;
  Step step_ = Step::screening;
  TunedShape result_;
  std::size_t tried_ = 0;
};

}  // namespace amasia
