#pragma once

#include "core/devices/device_queue.hpp"
#include "openmp/runtime/team.hpp"

namespace amasia::openmp {

/// Does its work at once, so there is never anything to wait for.
class HostQueue final : public DeviceQueue {
 public:
  explicit HostQueue(Team team) : team_(team) {}

  void fill(void* memory, std::uint8_t value, std::size_t bytes) override;
  std::shared_ptr<DeviceEvent> record() override;
  void wait_for(const DeviceEvent& /*event*/) override {}
  void synchronize() override {}

 private:
  void upload_rows(const Surface& from, const Surface& to) override;
  void download_rows(const Surface& from, const Surface& to) override { upload_rows(from, to); }

  Team team_;
};

}  // namespace amasia::openmp
