#pragma once

#include "core/devices/runtime.hpp"

namespace amasia {

/// What it costs the host to reach a device. That sets the end-to-end time apart from the compute time.
struct Link {
  double upload_bytes_per_second = 0;
  double download_bytes_per_second = 0;
  double latency_seconds = 0;  ///< from queuing the smallest piece of work until the host knows that it is done
  double both_ways_bytes_per_second = 0;  ///< each way's, while both run; 0 where a file does not say

  /// The least time in which that many bytes can go each way.
  [[nodiscard]] double least_seconds(double up, double down) const;
};

/// By the host's clock, with pinned memory.
Link measure_link(Runtime& runtime);

}  // namespace amasia
