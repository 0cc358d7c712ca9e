#include "harness/running/quota.hpp"

#include <algorithm>
#include <cstdlib>

namespace amasia {

Backend within_quota(const Backend& backend, std::optional<double> cores) {
  if (!cores || std::getenv("OMP_NUM_THREADS") != nullptr) return backend;
  Backend capped = backend;
  capped.devices = [all = backend.devices, most = static_cast<int>(std::clamp<double>(*cores, 1, kMostThreads))] {
    std::vector<DeviceInfo> devices = all();
    for (DeviceInfo& device : devices) device.threads = std::min(device.threads, most);
    return devices;
  };
  capped.open = [open = backend.open, devices = capped.devices](std::optional<int> index, std::optional<int> threads) {
    return open(index, threads ? threads : choose_device(devices(), index).threads);
  };
  return capped;
}

}  // namespace amasia
