#pragma once

#include <vector>

#include "amasia/device.hpp"

namespace amasia::test {

using ListDevices = std::vector<DeviceInfo> (*)();

/// Skips the test in hand, and returns false, if the backend has no device. It looks only once, before the backend's
/// first kernel. A crash makes every later CUDA call fail, and that must not pass for a missing device.
bool has_device(ListDevices devices);

}  // namespace amasia::test
