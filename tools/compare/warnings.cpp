#include "tools/compare/warnings.hpp"

#include <fmt/format.h>

#include <set>

#include "harness/records/flags.hpp"
#include "tools/compare/ratios.hpp"

namespace amasia {
namespace {

class Warnings {
 public:
  explicit Warnings(RunNames names) : names_(std::move(names)) {}

  void add(const std::string& warning) {
    if (seen_.insert(warning).second) list_.push_back(warning);
  }

  void add_if_different(const std::string& what, const std::string& a, const std::string& b) {
    if (a == b) return;
    add(fmt::format("{}: {} in {}, {} in {}", what, a.empty() ? "none" : a, names_.a, b.empty() ? "none" : b,
                    names_.b));
  }

  void compare_facts(const Facts& a, const Facts& b, std::initializer_list<const char*> names) {
    for (const char* name : names)
      add_if_different(fmt::format("different {}", name), text_of(a, name), text_of(b, name));
  }

  void compare_rows(const Result& a, const Result& b) {
    if (a.input != b.input) {
      add_if_different("different inputs", fmt::format("'{}'", a.input), fmt::format("'{}'", b.input));
    } else if (a.input_checksum != b.input_checksum) {
      add(fmt::format("different inputs: the checksums of '{}' do not match", a.input));
    }
    add_if_different("different cache settings", a.cache, b.cache);
    add_if_different("different variants", a.variant, b.variant);
    if (a.target.backend != b.target.backend) return;
    add_if_different("different thread counts", std::to_string(a.target.threads), std::to_string(b.target.threads));
    if (!a.kernel_path.empty() && !b.kernel_path.empty())
      add_if_different("different kernel paths", fmt::format("'{}'", a.kernel_path),
                       fmt::format("'{}'", b.kernel_path));
    compare_facts(a.device_facts, b.device_facts, {"thread_binding", "compiler_flags"});
    if (a.device == b.device) {
      compare_facts(a.device_facts, b.device_facts, {"uuid", "driver", "compiler", "vector_target"});
      compare_facts(a.telemetry, b.telemetry, {"nvidia_driver", "power_limit_watts"});
    }
  }

  void doubt(const std::string& side, const Record& record) {
    if (!record.complete) add(fmt::format("{} was cut short", side));
    if (text_of(record.machine, "modified") == "true") add(fmt::format("{} was built from modified sources", side));
    const Rows timed = rows_where(rows_of(record), &Result::is_timed);
    const auto add_count = [&](std::size_t count, const std::string& fault) {
      if (count > 0) add(fmt::format("{} of {}'s {} times are {}", count, side, timed.size(), fault));
    };
    add_count(rows_where(timed, [](const Result& row) { return row.status == Status::unverified; }).size(),
              "unverified");
    add_count(rows_where(timed, [](const Result& row) { return row.launches() == 1; }).size(),
              fmt::format("from one launch, which cannot show a difference under {}x: run with --launches 5",
                          kOneLaunchFactor));
    for (const std::string& doubt : doubts_about(record.results, side + "'s ")) add(doubt);
    if (const auto ptx = remark_on_ptx(record.results, side + "'s ")) add(*ptx);
  }

  [[nodiscard]] const std::vector<std::string>& list() const { return list_; }

 private:
  RunNames names_;
  std::vector<std::string> list_;
  std::set<std::string> seen_;
};

}  // namespace

std::vector<std::string> warnings_for(const Record& a, const Record& b, const Matching& matching,
                                      const RunNames& names) {
  Warnings warnings(names);
  for (const Match& match : matching.matches()) warnings.compare_rows(*match.a, *match.b);
  warnings.compare_facts(a.settings, b.settings, {"preset", "repeat", "budget"});
  warnings.add_if_different("different numbers of MPI ranks", std::to_string(a.ranks.size()),
                            std::to_string(b.ranks.size()));
  warnings.compare_facts(a.machine, b.machine, {"version", "commit", "compiler", "compiler_flags"});
  warnings.doubt(names.a, a);
  warnings.doubt(names.b, b);
  return warnings.list();
}

}  // namespace amasia
