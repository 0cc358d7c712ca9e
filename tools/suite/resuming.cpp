#include "tools/suite/resuming.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tools/suite/run_options.hpp"

namespace amasia {
namespace {

using Codes = std::vector<std::int64_t>;

std::string saved_setting(const Facts& settings, const std::string& name) {
  const auto found = std::ranges::find(settings, name + "_codes", &Facts::value_type::first);
  const Codes* codes = found == settings.end() ? nullptr : std::get_if<Codes>(&found->second);
  return codes != nullptr ? std::string(codes->begin(), codes->end()) : text_of(settings, name);
}

void check_same(const Facts& earlier, const Facts& now, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (text_of(earlier, name) != as_utf8(text_of(now, name))) {
      throw InputError(fmt::format("that run cannot be resumed here: its {} was '{}', and is now '{}'", name,
                                   text_of(earlier, name), text_of(now, name)));
    }
  }
}

}  // namespace

Facts settings_to_save(const Arguments& settings) {
  Facts facts;
  for (const auto& [name, value] : settings) {
    facts.emplace_back(name, value);
    if (as_utf8(value) == value) continue;
    const std::vector<unsigned char> bytes(value.begin(), value.end());
    facts.emplace_back(name + "_codes", Codes(bytes.begin(), bytes.end()));
  }
  return facts;
}

Arguments resumed_settings(const Record& earlier, const Arguments& typed) {
  Arguments settings;
  for (const Option& option : run_settings()) {
    const std::string saved = saved_setting(earlier.settings, option.name);
    const std::string* now = given(typed, option.name);
    // A file may have moved, and its checksum is compared. A time limit or a label changes no measurement.
    const bool may_differ = option.placeholder == "FILE" || option.name == "timeout" || option.name == "label";
    if (now != nullptr && *now != saved && !may_differ) {
      throw InputError(fmt::format("the run to resume had {}, so --{} must be the same or left out",
                                   saved.empty() ? "no --" + option.name : fmt::format("--{} {}", option.name, saved),
                                   option.name));
    }
    if (now != nullptr || !saved.empty()) settings[option.name] = now != nullptr ? *now : saved;
  }
  return settings;
}

void check_resumable(const Record& earlier, const Record& now) {
  check_same(earlier.settings, now.settings, {"input_checksum", "preset_checksum", "with_checksum", "tuning_checksum"});
  if (earlier.ranks.size() != now.ranks.size()) {
    throw InputError(
        fmt::format("that run cannot be resumed with {} MPI ranks: it had {}", now.ranks.size(), earlier.ranks.size()));
  }
  const auto check_machine = [](const Facts& then, const Facts& today) {
    check_same(then, today,
               {"host", "cpu", "cpu_threads", "version", "commit", "modified", "compiler", "compiler_flags"});
  };
  check_machine(earlier.machine, now.machine);
  for (std::size_t rank = 0; rank < now.ranks.size(); ++rank) check_machine(earlier.ranks[rank], now.ranks[rank]);
}

void check_targets_remain(const Record& earlier, const std::vector<Result>& targets, int rank) {
  for (const Result& row : earlier.results) {
    const auto is_its = [&](const Result& now) {
      return now.target == row.target.as_asked() && now.device == row.device && now.uuid() == row.uuid();
    };
    if (row.place().rank.value_or(0) == rank && std::ranges::none_of(targets, is_its)) {
      throw InputError(fmt::format("that run cannot be resumed here: it had {} on {}{}", row.target.name(), row.device,
                                   row.uuid().empty() ? "" : " " + row.uuid()));
    }
  }
}

}  // namespace amasia
