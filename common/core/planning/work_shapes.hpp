// A work shape says how a tuned kernel divides its work. It changes the speed, and never the result.

#pragma once

#include <compare>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "amasia/batch.hpp"
#include "amasia/tuning.hpp"

namespace amasia {

struct WorkShape {
  bool is_for_cpu = false;  ///< the code for a few cores with wide vectors, and not that for many threads
  std::map<std::string, int> values{};

  [[nodiscard]] const char* code() const { return is_for_cpu ? "cpu" : "gpu"; }
  friend bool operator==(const WorkShape&, const WorkShape&) = default;
};

/// Such as "gpu group=128 strip_rows=6".
std::string to_text(const WorkShape& shape);
// Both throw InputError for any other text.
WorkShape parse_work_shape(std::string_view text);
bool is_cpu_code(std::string_view code);

/// What a plan asks a work shape for.
struct ShapeKey {
  std::string kernel;
  std::string form{};  ///< those of the operation's parameters that change the kernel's code
  BatchSize size{Size{}};

  friend bool operator==(const ShapeKey&, const ShapeKey&) = default;
};

/// What a tuner can choose from.
struct ShapeChoices {
  ShapeKey key;
  std::vector<WorkShape> defaults{};  ///< the device's own, and then that of the other code
  std::vector<WorkShape> allowed{};
};

struct TunedShape {
  ShapeKey key;
  std::optional<WorkShape> shape{};  ///< nothing, where the default was not beaten
  // These are for people to read.
  std::string case_label{};
  double default_seconds = 0;
  double seconds = 0;
};

struct TunedDevice {
  std::string name;
  std::string driver{};
  bool was_portable = false;
  std::vector<TunedShape> shapes{};

  /// The shape for that kernel and form at the nearest size, or nothing for the default.
  [[nodiscard]] std::optional<WorkShape> nearest(const ShapeKey& key) const;
};

struct detail::TuningFile {
  std::vector<TunedDevice> devices;

  [[nodiscard]] bool has(const std::string& device) const;
  /// Throws InputError, which names the file's devices, if it has not.
  [[nodiscard]] const TunedDevice& of(const std::string& device) const;
};

/// A tuning that holds one shape.
Tuning tuning_with(const std::string& device, const ShapeKey& key, const WorkShape& shape);

}  // namespace amasia
