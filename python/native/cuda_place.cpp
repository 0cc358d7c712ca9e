#include <cuda_runtime_api.h>

#include "amasia/cuda.hpp"
#include "cuda/runtime/backend.hpp"
#include "cuda/runtime/check.hpp"
#include "cuda/runtime/driver.hpp"
#include "openmp/runtime/forks.hpp"
#include "openmp/runtime/interruption.hpp"
#include "python/native/places.hpp"

namespace amasia::python {
namespace {

using cuda::check;

const std::vector<DeviceInfo>& all_devices() {
  static const auto& devices = *new std::vector(cuda::devices());  // a daemon thread may outlive main()
  return devices;
}

class CudaPlace final : public Place {
 public:
  CudaPlace(int device, std::uintptr_t stream)
      : scope_(device),
        stream_(reinterpret_cast<cudaStream_t>(stream)) {  // NOLINT(performance-no-int-to-ptr): a handle
    key_.cuda_device = device;
    cudaStreamCaptureStatus status{};
    unsigned long long identity = 0;
    check(cudaStreamGetCaptureInfo(stream_, &status, &identity, &graph_), "describe the stream");
    key_.is_captured = status != cudaStreamCaptureStatusNone;
    // A new stream may get the handle of one that is gone, but never its identity.
    if (!key_.is_captured) check(cudaStreamGetId(stream_, &identity), "describe the stream");
    key_.queue = identity;
    key_.captured_stream = key_.is_captured ? stream : 0;
  }

  [[nodiscard]] PlaceKey key() const override { return key_; }

  [[nodiscard]] Device open() const override {
    return Device(std::make_shared<cuda::Runtime>(choose_device(all_devices(), key_.cuda_device), stream_));
  }

  void wait() const override {
    while (cudaStreamQuery(stream_) == cudaErrorNotReady) openmp::throw_if_interrupted();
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
  cuda::DeviceScope scope_;
  cudaStream_t stream_;
  PlaceKey key_;
  cudaGraph_t graph_ = nullptr;
};

class StreamingPlace final : public Place {
 public:
  explicit StreamingPlace(DeviceInfo device) : device_(std::move(device)) {}

  [[nodiscard]] PlaceKey key() const override { return {.cuda_device = device_.index}; }
  [[nodiscard]] Device open() const override { return Device(std::make_shared<cuda::Runtime>(device_)); }
  void run(const std::function<void()>& work) const override {
    const cuda::DeviceScope scope(device_.index);
    openmp::avoiding_lost_threads(work);
  }

 private:
  DeviceInfo device_;
};

}  // namespace

std::unique_ptr<Place> through_cuda(std::optional<int> device) {
  const std::vector<DeviceInfo>& devices = all_devices();
  if (!device) check(cudaGetDevice(&device.emplace()), "find the current device");
  return std::make_unique<StreamingPlace>(choose_device(devices, device));
}

std::unique_ptr<Place> on_cuda(int device, std::uintptr_t stream) {
  return std::make_unique<CudaPlace>(device, stream);
}

}  // namespace amasia::python
