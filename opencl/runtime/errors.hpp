#pragma once

#include <CL/cl.h>

#include <string_view>

namespace amasia::opencl {

/// Throws DeviceError unless `status` is success. `action` completes "OpenCL could not ...".
void check(cl_int status, std::string_view action);

}  // namespace amasia::opencl
