// A time differs more between processes than within one, so the suite can measure a row in several: its launches.

#pragma once

#include "harness/records/result.hpp"

namespace amasia {

/// One of a row's times.
struct TimeKind {
  Samples Result::* samples;
  Samples Result::* medians;
};

inline constexpr TimeKind kCompute{&Result::compute, &Result::compute_medians};
inline constexpr TimeKind kEndToEnd{&Result::end_to_end, &Result::end_to_end_medians};
inline constexpr TimeKind kStreamed{&Result::streamed, &Result::streamed_medians};

// Each has a value for every launch, or none where that was not measured.
Samples launch_medians(const Result& row, TimeKind kind = kCompute);
Samples launch_copy_rates(const Result& row);

/// A timed row with one more launch. If that is wrong, failed or skipped, so is the row, and it loses its times.
Result with_launch(Result row, Result next);

}  // namespace amasia
