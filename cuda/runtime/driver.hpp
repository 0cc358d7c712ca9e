// What only CUDA's driver interface can tell or do.

#pragma once

#include <cuda_runtime_api.h>

#include <optional>
#include <string>

#include "core/devices/surfaces.hpp"

struct CUctx_st;

namespace amasia::cuda {

/// True if all rows start on 16-byte boundaries, and the allocation reaches to the boundary after the last.
bool is_aligned(const Surface& surface);

/// Of a MIG instance, its own and not its GPU's.
std::string uuid_of(int device);

/// Makes a device the thread's current one. If it already is, the context stays, since it may be a green one.
cudaError_t select_device(int device);

/// How many multiprocessors a stream has, if it belongs to a green context.
std::optional<int> green_multiprocessors(cudaStream_t stream);

/// Works on a device and leaves no trace in the thread. cudaSetDevice() cannot undo itself: going back to device 0
/// would make a context there. Meanwhile the thread may allocate and free, though a graph is being captured.
class DeviceScope {
 public:
  explicit DeviceScope(int device);
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope();

 private:
  CUctx_st* callers_context_ = nullptr;
  cudaStreamCaptureMode capture_mode_ = cudaStreamCaptureModeRelaxed;
};

/// Any thread may let go of it, whatever its current device.
template <class T>
std::shared_ptr<T> owned_on(int device, T* handle, cudaError_t (*release)(T*)) {
  return {handle, [=](T* own) {
            const DeviceScope scope(device);
            release(own);
          }};
}

}  // namespace amasia::cuda
