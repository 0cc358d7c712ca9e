#include "cuda/runtime/driver.hpp"

#include <cudaTypedefs.h>

#include "core/arithmetic.hpp"
#include "core/format.hpp"
#include "cuda/runtime/check.hpp"

namespace amasia::cuda {
namespace {

/// Linking the driver's library would keep programs from starting on machines without it.
template <class Function>
Function driver_function(const char* name) {
  void* found = nullptr;
#if CUDART_VERSION >= 13000
  check(cudaGetDriverEntryPointByVersion(name, &found, 12000, cudaEnableDefault), "reach its driver");
#else
  check(cudaGetDriverEntryPoint(name, &found, cudaEnableDefault), "reach its driver");
#endif
  if (found == nullptr) throw DeviceError(std::string("the CUDA driver has no ") + name);
  return reinterpret_cast<Function>(found);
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

}  // namespace amasia::cuda
