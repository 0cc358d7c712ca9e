#pragma once

#include <functional>
#include <optional>

#include "harness/records/record.hpp"
#include "harness/running/job.hpp"
#include "harness/running/job_input.hpp"
#include "harness/running/progress.hpp"

namespace amasia {

/// What whoever asks for a job does for it: a user's program, or the suite through its worker.
struct Client {
  /// Gets the output, whatever the verdict on it.
  std::function<void(const AnyImage& output, Status status)> take_output;
  /// Gets the record of a job that ran, or that had too little memory to.
  std::function<void(const Record& record)> take_record;
  bool wants_details = true;  ///< thumbnails, the input's checksum and the device's link
  Say say_progress = [](const std::string&) {};
  InputContext input_context{};
  /// Told when the device and the variant start to work, and when the harness takes over.
  std::function<void(bool)> variant_is_working = [](bool) {};
  std::function<void()> before_timing = [] {};
  /// Saves measuring a device's ceilings again. The memory's may be left out.
  std::function<Amounts(const DeviceInfo&)> known_ceilings = [](const DeviceInfo&) { return Amounts{}; };
  /// If set, saves computing the reference.
  std::function<AnyImage(Shape)> saved_reference{};
};

/// Everything from reading the input to freeing the device. Returns the verdict, or throws the reason that there is
/// none.
Status run_job(Job job, const Backend& backend, const Client& client);

}  // namespace amasia
