#pragma once

#include "core/devices/runtime.hpp"
#include "core/operations/any_operation.hpp"

namespace amasia {

/// An operation on each of the interleaved channels. It splits a few frames at a time into planes,
/// runs the operation and merges the results. `pixels` is the input's size without the channels.
/// An output that is no image gets a frame for each channel.
Pipeline interleaved_pipeline(Runtime& runtime, const Implementation& implementation, const AnyOperation& operation,
                              BatchSize pixels, int channels, Workspace& workspace);

}  // namespace amasia
