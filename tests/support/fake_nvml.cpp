// Stands in for NVML, with one GPU that gets hotter and slower at each reading, and at the third is throttled and
// shared.

#include <string_view>

namespace {
unsigned readings = 0;
unsigned instance = 0;  // its address is the handle of a MIG instance
}  // namespace

extern "C" {

int nvmlInit_v2() { return 0; }

int nvmlDeviceGetHandleByUUID(const char* uuid, void** device) {
  readings = 0;
  const bool is_instance = std::string_view(uuid) == "MIG-slice";
  *device = is_instance ? &instance : &readings;
  return is_instance || std::string_view(uuid) == "GPU-known" ? 0 : 6;
}

int nvmlDeviceGetDeviceHandleFromMigDeviceHandle(void* part, void** device) {
  *device = &readings;
  return part == &instance ? 0 : 2;
}

int nvmlDeviceGetClockInfo(void* /*device*/, int clock, unsigned* megahertz) {
  *megahertz = clock == 1 ? 2000 - 100 * readings : 3000;
  return 0;
}

int nvmlDeviceGetTemperature(void* device, int /*sensor*/, unsigned* celsius) {
  *celsius = 60 + 10 * readings;
  return device == &readings ? 0 : 3;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(void* /*device*/, unsigned long long* reasons) {
  *reasons = ++readings == 3 ? 0x24 : 0x1;
  return 0;
}

int nvmlDeviceGetComputeRunningProcesses_v3(void* device, unsigned* count, void* /*processes*/) {
  *count = device == &readings && readings == 2 ? 2 : 1;
  return 0;
}

int nvmlDeviceGetTotalEnergyConsumption(void* /*device*/, unsigned long long* millijoules) {
  *millijoules = 1500;
  return 0;
}
}
