#pragma once

#include <compare>
#include <optional>
#include <string>

namespace amasia {

/// Which result file and MPI rank a row comes from.
struct Place {
  std::string run{};  ///< the name of the run, where a report joins several; never saved
  std::optional<int> rank{};

  /// Such as "B r1 ", or "" where there is only one place.
  [[nodiscard]] std::string prefix() const;
  auto operator<=>(const Place&) const = default;
};

/// What a row ran on. It differs for each device and thread count of a record.
struct Target {
  Place place{};
  std::string backend{};
  std::optional<int> index{};  ///< of the device. Without one, it stands for the backend
  int threads = 0;             ///< that ran; 0 where the backend has no such setting
  int threads_withheld = 0;    ///< that were asked for as well, but which the runtime did not start

  [[nodiscard]] int threads_asked() const { return threads + threads_withheld; }
  /// The target as it was requested.
  [[nodiscard]] Target as_asked() const { return {place, backend, index, threads_asked()}; }
  /// Such as "opencl:1", "r1 openmp x4", or "openmp x2 of 16" where threads were withheld.
  [[nodiscard]] std::string name() const;
  auto operator<=>(const Target&) const = default;
};

}  // namespace amasia
