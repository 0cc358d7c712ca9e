#pragma once

#include <filesystem>
#include <memory>
#include <optional>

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

  /// Creates the folder, and checks that the files can be written.
  void prepare();
  void save(const Record& record) const;
  void save_report(const Record& record) const;

 private:
  void lock();
  void refuse_to_overwrite() const;

  std::filesystem::path path_;
  bool may_replace_;
  std::shared_ptr<void> lock_;
  std::optional<Record> earlier_;
};

/// The earlier run's settings, with those given now. Throws InputError if any differs.
Arguments resumed_settings(const Record& earlier, const Arguments& typed);

/// Throws InputError unless the earlier run had the machines, the build and the input that `now` has.
void check_resumable(const Record& earlier, const Record& now);

}  // namespace amasia
