#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "amasia/error.hpp"
#include "harness/records/result.hpp"

namespace amasia {

inline constexpr int kSchema = 1;

/// How the actual outputs of two rows compare.
struct CrossCheck {
  struct Side {
    Target target;
    std::string variant;
  };

  CaseKey key;
  Side first;
  Side second;
  Agreement agreement;
  bool in_legs = false;  ///< either row was verified in legs, so that the two may rightly differ

  [[nodiscard]] bool passes() const { return in_legs || agreement.holds(); }
};

struct SkippedBackend {
  std::string backend;
  std::string reason;

  bool operator==(const SkippedBackend&) const = default;
};

/// A case's first input frame and its verified output, as PNG files in base 64.
struct Thumbnails {
  CaseKey key;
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
  std::vector<Facts> scores{};  ///< for scripts. The tools work them out again from the rows

  /// The user's name for the run, or "".
  [[nodiscard]] std::string label() const { return text_of(settings, "label"); }
};

std::string to_json(const Record& record);
std::string to_csv(const Record& record);
// Both throw InputError, with the cause, for anything but a result file.
Record from_json(std::string_view text);
Record read_record(const std::filesystem::path& path);

/// With U+FFFD in place of bytes that are not UTF-8, as to_json() writes text. A file's name may hold any.
std::string as_utf8(std::string_view text);

}  // namespace amasia
