#pragma once

#include <stdexcept>

namespace amasia {

/// A bad argument, image, file or path. The message names the cause.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The backend has no such device, or the device failed.
class DeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The device cannot hold a buffer. It stays usable for smaller work.
class OutOfDeviceMemory : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

}  // namespace amasia
