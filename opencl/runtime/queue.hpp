#pragma once

#include <CL/cl.h>

#include <memory>

#include "core/devices/device_queue.hpp"

namespace amasia::opencl {

class CommandQueue final : public DeviceQueue {
 public:
  /// Shares a queue that is in order.
  explicit CommandQueue(cl_command_queue queue);
  ~CommandQueue() override;

  [[nodiscard]] cl_command_queue handle() const { return queue_; }

  void fill(void* memory, std::uint8_t value, std::size_t bytes) override;
  std::shared_ptr<DeviceEvent> record() override;
  void wait_for(const DeviceEvent& event) override;
  void synchronize() override;

 private:
  void upload_rows(const Surface& from, const Surface& to) override;
  void download_rows(const Surface& from, const Surface& to) override;

  cl_command_queue queue_;
};

}  // namespace amasia::opencl
