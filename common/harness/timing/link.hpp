#pragma once

#include "core/devices/runtime.hpp"

namespace amasia {

/// What it costs the host to reach a device. That sets the end-to-end time apart from the compute time.
struct Link {
  double upload_bytes_per_second = 0;
  double download_bytes_per_second = 0;
  double latency_seconds = 0;  ///< from queuing the smallest piece of work until the host knows that it is done
};

/// By the host's clock, with pinned memory.
Link measure_link(Runtime& runtime);

}  // namespace amasia
