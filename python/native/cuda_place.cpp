#include <cuda_runtime_api.h>

#include "amasia/cuda.hpp"
#include "cuda/runtime/backend.hpp"
#include "cuda/runtime/check.hpp"
#include "python/native/places.hpp"

namespace amasia::python {
namespace {

using cuda::check;

class CudaPlace final : public Place {
 public:
  CudaPlace(int device, std::uintptr_t stream)
      : stream_(reinterpret_cast<cudaStream_t>(stream)) {  // NOLINT(performance-no-int-to-ptr): Python's handle
    key_.cuda_device = device;
    check(cudaGetDevice(&callers_device_), "find the current device");
    check(cudaSetDevice(device), "select the device");
    cudaStreamCaptureStatus status{};
    unsigned long long identity = 0;
    check(cudaStreamGetCaptureInfo(stream_, &status, &identity, &graph_), "describe the stream");
    key_.is_captured = status != cudaStreamCaptureStatusNone;
    // A new stream may get the handle of one that is gone, but never its identity.
    if (!key_.is_captured) check(cudaStreamGetId(stream_, &identity), "describe the stream");
    key_.queue = identity;
    key_.captured_stream = key_.is_captured ? stream : 0;
    // A capture forbids allocating, unless the thread says that it knows what it does.
    cudaThreadExchangeStreamCaptureMode(&capture_mode_);
  }

  ~CudaPlace() override {
    cudaThreadExchangeStreamCaptureMode(&capture_mode_);
    if (key_.cuda_device != callers_device_) cudaSetDevice(callers_device_);
  }

  [[nodiscard]] PlaceKey key() const override { return key_; }

  [[nodiscard]] Device open() const override {
    static const std::vector<DeviceInfo> kDevices = cuda::devices();
    return Device(std::make_shared<cuda::Runtime>(choose_device(kDevices, key_.cuda_device), stream_));
  }

  [[nodiscard]] std::weak_ptr<void> life_of_graph() const override {
    using Token = std::shared_ptr<int>;
    const Token token = std::make_shared<int>();
    cudaUserObject_t holder = nullptr;
    const auto drop = [](void* held) { delete static_cast<Token*>(held); };
    check(cudaUserObjectCreate(&holder, new Token(token), drop, 1, cudaUserObjectNoDestructorSync), "follow a graph");
    check(cudaGraphRetainUserObject(graph_, holder, 1, cudaGraphUserObjectMove), "follow a graph");
    return token;
  }

 private:
  cudaStream_t stream_;
  PlaceKey key_;
  int callers_device_ = 0;
  cudaGraph_t graph_ = nullptr;
  cudaStreamCaptureMode capture_mode_ = cudaStreamCaptureModeRelaxed;
};

}  // namespace

std::unique_ptr<Place> on_cuda(int device, std::uintptr_t stream) {
  return std::make_unique<CudaPlace>(device, stream);
}

}  // namespace amasia::python
