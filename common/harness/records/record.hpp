#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/facts.hpp"
#include "harness/energy.hpp"
#include "harness/statistics.hpp"
#include "harness/trial.hpp"
#include "harness/verification.hpp"

namespace amasia {

inline constexpr int kSchema = 1;

enum class Status : std::uint8_t { verified, unverified, wrong, failed, skipped };
inline constexpr std::array kStatuses = {Status::verified, Status::unverified, Status::wrong, Status::failed,
                                         Status::skipped};

/// What one variant did with one case on one device.
struct Result {
  std::string algorithm;
  std::string label;  ///< the case in words, such as "srad 502x458, roi 40%,48%,40%,48%"
  Size size;
  Facts parameters;
  std::string input;
  std::string input_checksum;

  std::string backend;
  std::string variant;
  std::string device;
  int device_index = 0;
  int threads = 0;  ///< 0 where the backend has no such setting
  Facts device_facts;
  std::optional<int> rank;  ///< of the MPI process that ran it, on `host`
  std::string host;
  std::string run;  ///< a letter for its file, where a report joins several; never saved

  Status status = Status::failed;
  std::string message;  ///< why it is wrong, failed or skipped
  std::optional<Agreement> agreement;

  // The rest is empty for a row that is wrong, failed or skipped.
  Samples compute;
  Samples end_to_end;
  std::vector<StageTime> stages;
  double least_bytes = 0;
  double copy_bytes_per_second = 0;  ///< 0 if it was not measured
  std::size_t scratch_bytes = 0;
  std::string cache;  ///< "cold" or "warm", or "" for a single execution
  Facts telemetry;    ///< an NVIDIA GPU's sensors during the repetitions
  std::optional<Energy> energy;
  bool throttled = false;
  bool outlier = false;  ///< among the MPI ranks with the same kind of device

  [[nodiscard]] bool is_timed() const { return !compute.empty(); }
  /// A time can be 0 on a coarse timer.
  [[nodiscard]] bool has_speed() const { return is_timed() && median(compute) > 0; }
  [[nodiscard]] bool has_energy() const { return energy && energy->is_measured(); }
  [[nodiscard]] bool is_gpu() const { return backend == "cuda" || text_of(device_facts, "is_gpu") == "true"; }
  [[nodiscard]] double pixels_per_second() const { return static_cast<double>(size.pixels()) / median(compute); }
  [[nodiscard]] std::optional<double> roofline_fraction() const;
  /// Reasons to doubt the time: "noisy", "throttled" and "outlier".
  [[nodiscard]] std::vector<std::string> flags() const;

  /// The label without the size: what the rows of a sweep have in common.
  [[nodiscard]] std::string series() const;
  /// Which file and rank it comes from, such as "B r1 ", or "" where there is only one.
  [[nodiscard]] std::string place() const;
  /// Short, and different for each device and thread count of a record, such as "opencl:1" or "r1 openmp x4".
  [[nodiscard]] std::string target() const;
};

/// How the actual outputs of two targets compare.
struct CrossCheck {
  std::string label;
  std::string variant;
  std::string first;
  std::string second;
  Agreement agreement;
};

struct SkippedBackend {
  std::string backend;
  std::string reason;

  bool operator==(const SkippedBackend&) const = default;
};

/// A case's input and its verified output, as PNG files in base 64.
struct Thumbnails {
  std::string label;
  std::string input;
  std::string output;
};

/// A result file, of a single binary or of the suite.
struct Record {
  Facts machine;
  std::vector<Result> results{};
  std::vector<CrossCheck> cross_checks{};
  std::vector<SkippedBackend> skipped_backends{};
  bool complete = true;        ///< false if the run was cut short
  Facts settings{};            ///< the suite's options as they were typed
  std::vector<Facts> ranks{};  ///< each MPI process's machine
  std::vector<Thumbnails> thumbnails{};
};

std::string name_of(Status status);

std::string to_json(const Record& record);
std::string to_csv(const Record& record);
// Both throw InputError, with the cause, for anything but a result file.
Record from_json(std::string_view text);
Record read_record(const std::filesystem::path& path);

}  // namespace amasia
