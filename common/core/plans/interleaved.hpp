#pragma once

#include "core/devices/runtime.hpp"
#include "core/operations/any_operation.hpp"

namespace amasia {

/// An operation's pipeline. With several channels, it parts a few frames at a time into planes, runs on those, and
/// interleaves the results. Throws InputError if the operation cannot take each channel alone.
Pipeline pipeline_for(Runtime& runtime, const Implementation& implementation, const AnyOperation& operation,
                      BatchSize input, Channels interleaved, Workspace& workspace);

}  // namespace amasia
