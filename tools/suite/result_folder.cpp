#include "tools/suite/result_folder.hpp"

#include <dirent.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>
#include <cerrno>

#include "amasia/error.hpp"
#include "files/output_file.hpp"
#include "files/whole_file.hpp"
#include "harness/records/machine.hpp"
#include "tools/report/report.hpp"

namespace amasia {
namespace {

namespace fs = std::filesystem;

constexpr const char* kDefaultParent = "results/local";
constexpr const char* kJson = "results.json";
constexpr const char* kCsv = "results.csv";
constexpr const char* kReport = "report.html";

/// The folders' names are dates, and sort by age.
fs::path newest_default_folder() {
  fs::path newest;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(kDefaultParent, absent)) {
    if (fs::exists(entry.path() / kJson)) newest = std::max(newest, entry.path());
  }
  if (newest.empty())
    throw InputError(fmt::format("{} has no run to resume: name its folder with --out", kDefaultParent));
  return newest;
}

fs::path create_default_folder() {
  std::string stamp = text_of(describe_machine(), "date");
  std::erase(stamp, ':');
  fs::path folder = fs::path(kDefaultParent) / stamp;
  for (int copy = 2; !fs::create_directories(folder); ++copy)
    folder.replace_filename(fmt::format("{}-{}", stamp, copy));
  return folder;
}

}  // namespace

ResultFolder::ResultFolder(const RunRequest& request)
    : path_(request.out.empty() && request.resume ? newest_default_folder() : fs::path(request.out)),
      may_replace_(request.resume || request.overwrite) {
  if (path_.empty()) return;
  lock();
  refuse_to_overwrite();
  // A job script can pass --resume from its first start, if it names what to run.
  if (request.resume && (fs::exists(path_ / kJson) || request.settings.empty())) earlier_ = read_record(path_ / kJson);
}

void ResultFolder::lock() {
  DIR* folder = lock_ ? nullptr : opendir(path_.c_str());
  if (folder == nullptr) return;
  lock_.reset(folder, closedir);
  if (flock(dirfd(folder), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError(fmt::format("another run is writing to '{}'", path_.string()));
  }
}

void ResultFolder::refuse_to_overwrite() const {
  for (const char* name : {kJson, kCsv, kReport}) {
    if (!may_replace_ && fs::exists(path_ / name)) {
      throw InputError(
          fmt::format("'{}' exists: choose another --out, or add --resume or --overwrite", (path_ / name).string()));
    }
  }
}

void ResultFolder::prepare(const std::string& input, const std::string& tuning) {
  if (path_.empty()) path_ = create_default_folder();
  fs::create_directories(path_);
  lock();
  refuse_to_overwrite();
  for (const char* name : {kJson, kCsv, kReport}) {
    check_writable(path_ / name);
    refuse_to_destroy(path_ / name, input, "the input");
    refuse_to_destroy(path_ / name, tuning, "the tuning file");
  }
}

void ResultFolder::save(const Record& record) {
  since_saving_.lap();
  write_file(path_ / kJson, {to_json(record)});
  write_file(path_ / kCsv, {to_csv(record)});
  fs::remove(report_path());  // it would describe other results
  saving_seconds_ = since_saving_.lap();
}

bool ResultFolder::save_if_due(const Record& record) {
  const bool is_due = since_saving_.elapsed() >= 20 * saving_seconds_;
  if (is_due) save(record);
  return is_due;
}

fs::path ResultFolder::report_path() const { return path_ / kReport; }

void ResultFolder::save_report(const Record& record) const {
  write_file(report_path(), {to_html(make_report({{kJson, record}}))});
}

}  // namespace amasia
