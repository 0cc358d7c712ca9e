#pragma once

#include "harness/resources.hpp"
#include "harness/timing/timer.hpp"

namespace amasia {

/// Every ceiling but the memory's, which is a CopyCeiling. Throws DeviceError if a probe's result is wrong.
Amounts measure_peak_rates(Timer& timer);

}  // namespace amasia
