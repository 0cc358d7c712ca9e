#include "tools/suite/case_runner.hpp"

#include <utility>

namespace amasia {

Result CaseRunner::blank_row(const Result& target) const {
  Result row = task_.blank_result();
  row.backend = target.backend;
  row.variant = target.variant;
  row.device = target.device;
  row.device_index = target.device_index;
  row.threads = target.threads;
  row.device_facts = target.device_facts;
  row.rank = target.rank;
  row.host = target.host;
  return row;
}

Record CaseRunner::run(const Result& blank, std::vector<std::string> options) {
  if (!std::exchange(tried_reference_, true)) {
    no_reference_ = binaries_.save_reference(task_, blank.backend, files_ / "reference");
  }
  bool has_met = false;
  const std::function<void()> meet = [&] {
    if (!std::exchange(has_met, true)) cluster_.wait_for_all();
  };

  Record outcome{.results = {blank}};
  if (no_reference_) {
    outcome.results[0].status = no_reference_->status;
    outcome.results[0].message = no_reference_->message;
  } else {
    options.push_back("--suite-reference=" + (files_ / "reference").string());
    options.push_back("--suite-samples=" + output_of(rows_.size()).string());
    outcome = binaries_.run(task_, blank, options, cluster_.uses_mpi() ? meet : nullptr);
  }
  meet();  // the child may have failed before it was ready
  rows_.push_back(outcome.results[0]);
  return outcome;
}

std::vector<CrossCheck> CaseRunner::cross_check_newest() const {
  const Result& row = rows_.back();
  const Problem problem = task_.problem();
  std::vector<CrossCheck> checks;
  std::optional<AnyImage> output;
  for (std::size_t i = 0; row.agreement && i + 1 < rows_.size(); ++i) {
    const Result& other = rows_[i];
    if (other.variant != row.variant || !other.agreement) continue;
    if (!std::filesystem::exists(output_of(i))) {  // it went with the interrupted run
      const Record again =
          binaries_.run(task_, other, {"--once", "--no-verify", "--suite-samples=" + output_of(i).string()});
      if (!again.results[0].is_timed()) continue;
    }
    if (!output) output = read_samples(output_of(rows_.size() - 1), problem.output);
    // Each may be a whole tolerance from the reference, on opposite sides.
    const Agreement agreement =
        compare_images(*output, read_samples(output_of(i), problem.output), 2 * problem.tolerance);
    checks.push_back({row.label, row.variant, row.target(), other.target(), agreement});
  }
  return checks;
}

}  // namespace amasia
