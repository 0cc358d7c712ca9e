#pragma once

#include "amasia/device.hpp"
#include "harness/records/result.hpp"

namespace amasia {

/// The host, the build and the date.
Facts describe_machine();

/// Fills in the fields of a result that name its device.
void describe_device(const DeviceInfo& device, Result& result);

}  // namespace amasia
