#pragma once

#include "harness/option.hpp"
#include "harness/records/record.hpp"

namespace amasia {

/// The settings as a record keeps them. JSON cannot hold a path that is not UTF-8, so NAME_codes then has its bytes.
Facts settings_to_save(const Arguments& settings);

/// The earlier run's settings, with those given now. Throws InputError if any differs.
Arguments resumed_settings(const Record& earlier, const Arguments& typed);

/// Throws InputError unless the earlier run had the machines, the build, the input and the guests that `now` has.
void check_resumable(const Record& earlier, const Record& now);

/// Throws InputError if a row of this rank's ran on a target that it lacks now. Such a run must not pass for complete,
/// or go on with another device in its place.
void check_targets_remain(const Record& earlier, const std::vector<Result>& targets, int rank);

}  // namespace amasia
