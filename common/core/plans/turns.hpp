// A batch can run a few frames at a time, to stay in the caches or to bound its scratch.

#pragma once

#include "core/plans/pipeline.hpp"

namespace amasia {

/// What belongs to some of a batch's `total` frames, at a port that may have several frames for each. A table is whole.
Surface share_of(const Surface& port, std::size_t total, std::size_t first, std::size_t count);

/// For frames that touch `bytes_each` on their way. The turns are evened out, so the last is short by few.
std::size_t frames_in_turn(const DeviceInfo& device, std::size_t frames, std::size_t bytes_each);

/// Stages that were planned for `each` frames, over all those from `first` up to `end`. The last turn may go over some
/// frames again, which only a table forbids.
Stages in_turns(const Stages& stages, std::size_t each, std::size_t first, std::size_t end);

}  // namespace amasia
