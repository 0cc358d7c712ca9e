#pragma once

#include <string>

#include "harness/timing/measurement.hpp"

namespace amasia {

struct StreamedMeasurement {
  Samples seconds;
  AnyImage output;  ///< of the last timed run, which began with a poisoned buffer
};

/// Times the batch as a Stream, by the host's clock, from ordinary host memory back to it.
StreamedMeasurement measure_streamed(const Device& device, const Problem& problem, const std::string& variant,
                                     const AnyImage& input, const Repetition& repetition, bool is_long);

}  // namespace amasia
