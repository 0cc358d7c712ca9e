#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/text/facts.hpp"
#include "harness/records/case_key.hpp"
#include "harness/records/target.hpp"
#include "harness/resources.hpp"
#include "harness/sensors/core_waits.hpp"
#include "harness/sensors/energy.hpp"
#include "harness/timing/link.hpp"
#include "harness/timing/stage_time.hpp"
#include "harness/timing/statistics.hpp"
#include "harness/verification.hpp"

namespace amasia {

enum class Status : std::uint8_t { verified, unverified, wrong, failed, skipped };
inline constexpr std::array kStatuses = {Status::verified, Status::unverified, Status::wrong, Status::failed,
                                         Status::skipped};
std::string name_of(Status status);

/// The ceiling that a row comes nearest to.
struct Bound {
  std::string name;
  double fraction = 0;

  [[nodiscard]] bool explains() const { return fraction > 0.3; }
  [[nodiscard]] std::string verdict() const { return explains() ? name : "unexplained"; }
};

/// What one variant did with one case on one target.
struct Result {
  CaseKey key;
  Facts parameters;
  std::string input;
  std::string input_checksum;

  Target target;
  std::string variant;
  std::string kernel_path;  ///< which of the variant's code ran, or "" where a file does not say
  std::string device;
  Facts device_facts;
  std::string host;  ///< of the MPI rank that ran it

  Status status = Status::failed;
  std::string message;  ///< why it is wrong, failed or skipped
  std::optional<Agreement> agreement;

  // The rest is empty for a row that is wrong, failed or skipped. Times are for all the frames.
  Samples compute;
  Samples end_to_end;
  Samples streamed;
  // One value for each launch, which is a process that measured the row. They may be empty where there was only one.
  Samples compute_medians;
  Samples end_to_end_medians;
  Samples streamed_medians;
  Samples copy_rates;
  std::vector<StageTime> stages;  ///< medians of the launches
  std::map<std::string, Samples> stage_launches;
  std::string timer;        ///< "device" or "host", or "" where a file does not say
  std::string timer_fault;  ///< why the device's timer was not used
  double least_bytes = 0;
  double copy_bytes_per_second = 0;  ///< 0 if it was not measured
  Amounts ceilings;
  Amounts work;
  std::size_t scratch_bytes = 0;
  std::string cache;  ///< "cold" or "warm", or "" for a single execution
  Facts telemetry;    ///< an NVIDIA GPU's sensors during the repetitions
  std::optional<Energy> energy;
  std::optional<Link> link;
  std::optional<double> link_seconds;     ///< the least that the link allows a stream
  std::optional<double> waiting_threads;  ///< how many of a CPU's waited for a core, on average
  bool flagged_as_starved = false;        ///< by a file, which need not have that number
  bool throttled = false;
  bool shared_gpu = false;
  bool outlier = false;   ///< among the MPI ranks with the same kind of device
  bool unstaged = false;  ///< its compute time includes stages that other variants leave out

  [[nodiscard]] bool is_timed() const { return !compute.empty(); }
  /// A file may hold a time of 0, from a faulty timer.
  [[nodiscard]] bool has_speed() const { return is_timed() && median(compute) > 0; }
  /// Its time may be any multiple of the true one, so nothing is set against it.
  [[nodiscard]] bool is_starved() const { return flagged_as_starved || waiting_threads > kMostWaitingThreads; }
  [[nodiscard]] std::size_t launches() const {
    return compute_medians.empty() && is_timed() ? 1 : compute_medians.size();
  }
  [[nodiscard]] bool has_energy() const { return energy && energy->is_measured(); }
  [[nodiscard]] bool is_in_legs() const { return agreement && agreement->legs > 0; }
  [[nodiscard]] bool is_gpu() const;
  /// Tells apart GPUs of one model, and the MIG instances of one GPU. It is "" for other devices.
  [[nodiscard]] std::string uuid() const { return text_of(device_facts, "uuid"); }
  [[nodiscard]] CaseKey series() const { return key.series(); }
  [[nodiscard]] const Place& place() const { return target.place; }

  [[nodiscard]] double frames_per_second() const { return static_cast<double>(key.frames) / median(compute); }
  [[nodiscard]] double pixels_per_second() const {
    return static_cast<double>(key.batch_size().pixels()) / median(compute);
  }
  [[nodiscard]] std::optional<double> roofline_fraction() const;
  /// From the upload to the download.
  [[nodiscard]] std::span<const StageTime> device_stages() const;
  /// Nothing without ceilings.
  [[nodiscard]] std::optional<Bound> bound() const;
  /// Whether its OpenCL could use instructions that only NVIDIA's GPUs have.
  [[nodiscard]] bool holds_ptx() const { return kernel_path.find("with PTX") != std::string::npos; }
  [[nodiscard]] bool is_above_roofline() const { return roofline_fraction() >= 1.005; }  // as it is printed
};

inline constexpr std::string_view kWhyAboveRoofline =
    "a copy is no hard limit: reading alone is faster than copying, and pixels that are used again may come from the "
    "cache";

}  // namespace amasia
