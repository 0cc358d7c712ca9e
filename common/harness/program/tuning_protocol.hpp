// The questions of a worker that tries work shapes. Its first is the ShapeChoices, and each later one a Duel. The tuner
// replies with a Challenge, or with nothing to end the work.

#pragma once

#include <string>
#include <string_view>

#include "core/planning/work_shapes.hpp"
#include "harness/timing/statistics.hpp"

namespace amasia {

struct Challenge {
  WorkShape shape;
  std::size_t pairs;  ///< the fewest to time
};

/// Times of a shape and of the default, taken in turns. A shape that was faster has been verified.
struct Duel {
  Samples default_seconds;
  Samples seconds;

  /// Of each pair. Under 1 means that the shape was faster.
  [[nodiscard]] Samples ratios() const;
};

std::string to_text(const ShapeChoices& choices);
std::string to_text(const Challenge& challenge);
std::string to_text(const Duel& duel);
ShapeChoices parse_choices(std::string_view text);
Challenge parse_challenge(std::string_view text);
Duel parse_duel(std::string_view text);

}  // namespace amasia
