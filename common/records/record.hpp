#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/facts.hpp"
#include "harness/statistics.hpp"
#include "harness/trial.hpp"
#include "harness/verification.hpp"

namespace amasia {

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

  [[nodiscard]] bool is_timed() const { return !compute.empty(); }
  [[nodiscard]] double pixels_per_second() const { return static_cast<double>(size.pixels()) / median(compute); }
  [[nodiscard]] std::optional<double> roofline_fraction() const;
  /// Short, and different for each device and thread count of one machine, such as "opencl:1" or "openmp x4".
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
};

/// A result file, of a single binary or of the suite.
struct Record {
  Facts machine;
  std::vector<Result> results{};
  std::vector<CrossCheck> cross_checks{};
  std::vector<SkippedBackend> skipped_backends{};
  bool complete = true;  ///< false if the run was cut short
};

std::string name_of(Status status);

std::string to_json(const Record& record);
std::string to_csv(const Record& record);
/// Throws InputError, with the cause, for anything but a result file.
Record read_record(const std::filesystem::path& path);

}  // namespace amasia
