#include "cuda/runtime/driver.hpp"

#include <cudaTypedefs.h>

#include "core/arithmetic.hpp"
#include "core/text/format.hpp"
#include "cuda/runtime/check.hpp"

namespace amasia::cuda {
namespace {

/// Null if the driver is too old. Linking its library would keep programs from starting on machines without it.
template <class Function>
Function optional_function(const char* name) {
  void* found = nullptr;
#if CUDART_VERSION >= 13000
  check(cudaGetDriverEntryPointByVersion(name, &found, 12040, cudaEnableDefault), "reach its driver");
#else
  check(cudaGetDriverEntryPoint(name, &found, cudaEnableDefault), "reach its driver");
#endif
  return reinterpret_cast<Function>(found);
}

template <class Function>
Function driver_function(const char* name) {
  const auto found = optional_function<Function>(name);
  return found != nullptr ? found : throw DeviceError(std::string("the CUDA driver has no ") + name);
}

struct ContextFunctions {
  PFN_cuCtxGetCurrent_v4000 get = driver_function<PFN_cuCtxGetCurrent_v4000>("cuCtxGetCurrent");
  PFN_cuCtxSetCurrent_v4000 set = driver_function<PFN_cuCtxSetCurrent_v4000>("cuCtxSetCurrent");
  PFN_cuCtxGetDevice_v2000 get_device = driver_function<PFN_cuCtxGetDevice_v2000>("cuCtxGetDevice");
};

const ContextFunctions& current_context() {
  static const ContextFunctions kFunctions;
  return kFunctions;
}

}  // namespace

bool is_aligned(const Surface& surface) {
  const auto first = reinterpret_cast<CUdeviceptr>(surface.memory) + surface.offset;
  if ((first | surface.pitch | surface.frame_pitch) % 16 != 0) return false;
  if (surface.row_bytes() % 16 == 0) return true;
  // The last few bytes could not fault, but a memory checker would report them.
  static const auto find_allocation = driver_function<PFN_cuMemGetAddressRange_v3020>("cuMemGetAddressRange");
  CUdeviceptr start = 0;
  std::size_t bytes = 0;
  return find_allocation(&start, &bytes, first) != CUDA_SUCCESS ||
         first + round_up(surface.span_bytes(), 16) <= start + bytes;
}

std::string uuid_of(int device) {
  CUdevice handle = 0;
  CUuuid uuid{};
  const bool is_known = driver_function<PFN_cuDeviceGet_v2000>("cuDeviceGet")(&handle, device) == CUDA_SUCCESS &&
                        driver_function<PFN_cuDeviceGetUuid_v11040>("cuDeviceGetUuid")(&uuid, handle) == CUDA_SUCCESS;
  return is_known ? format_uuid(&uuid) : "";
}

cudaError_t select_device(int device) {
  CUcontext context = nullptr;
  CUdevice current = 0;
  // Asking for the device with no context is an error, which compute-sanitizer would report.
  const bool is_current = current_context().get(&context) == CUDA_SUCCESS && context != nullptr &&
                          current_context().get_device(&current) == CUDA_SUCCESS && current == device;
  return is_current ? cudaSuccess : cudaSetDevice(device);
}

std::optional<int> green_multiprocessors(cudaStream_t stream) {
  static const auto context_of = optional_function<PFN_cuStreamGetGreenCtx_v12040>("cuStreamGetGreenCtx");
  CUgreenCtx green = nullptr;
  if (context_of == nullptr || context_of(stream, &green) != CUDA_SUCCESS || green == nullptr) return std::nullopt;
  CUdevResource share{};
  const auto share_of = driver_function<PFN_cuGreenCtxGetDevResource_v12040>("cuGreenCtxGetDevResource");
  if (share_of(green, &share, CU_DEV_RESOURCE_TYPE_SM) != CUDA_SUCCESS)
    throw DeviceError("CUDA could not describe a green context");
  return static_cast<int>(share.sm.smCount);
}

// It is also used in destructors, so it leaves a failure for the next call to report.
DeviceScope::DeviceScope(int device) {
  current_context().get(&callers_context_);
  select_device(device);
  cudaThreadExchangeStreamCaptureMode(&capture_mode_);
}

DeviceScope::~DeviceScope() {
  cudaThreadExchangeStreamCaptureMode(&capture_mode_);
  current_context().set(callers_context_);
}

}  // namespace amasia::cuda
