#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "core/host/stopwatch.hpp"
#include "harness/records/record.hpp"
#include "tools/suite/run_options.hpp"

namespace amasia {

/// Where a run's files go. Only one run at a time can hold a folder.
class ResultFolder {
 public:
  /// Throws InputError if the run would overwrite another without leave, or has none to resume. Creates nothing yet.
  explicit ResultFolder(const RunRequest& request);

  /// The run to resume.
  [[nodiscard]] const std::optional<Record>& earlier() const { return earlier_; }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  [[nodiscard]] std::filesystem::path report_path() const;

  /// Creates the folder, and checks that the files can be written and that none of them is one of these.
  void prepare(const std::string& input, const std::string& tuning = "");
  void save(const Record& record);
  /// Saves, unless that would take more than a twentieth of the time. The files grow with every row, so saving after
  /// each would make a long run quadratic. Returns whether it did.
  bool save_if_due(const Record& record);
  void save_report(const Record& record) const;

 private:
  void lock();
  void refuse_to_overwrite() const;

  std::filesystem::path path_;
  bool may_replace_;
  std::shared_ptr<void> lock_;
  std::optional<Record> earlier_;
  Stopwatch since_saving_;
  double saving_seconds_ = 0;
};

}  // namespace amasia
