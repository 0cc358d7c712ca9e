#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "python/native/plan_cache.hpp"

namespace amasia::python {

struct CallOptions {
  std::string variant;
  std::optional<int> threads;
  std::uintptr_t stream;
  /// On a GPU, `lender(bytes)` gives scratch from the caller's framework. If it is None, or gives None, the plan has
  /// its own.
  nb::handle lender = nb::none();
  std::size_t repeats = 1;  ///< more make the C++ loop that a benchmark of the overhead compares with
};

PlanCache& plan_cache();
/// Frees them without the GIL, since that waits for their GPU, whose work may need the GIL.
void drop(Plans plans);

/// Runs on the host, or queues on the stream. It is called with the GIL, and works without it. With `checks_frames`, it
/// waits and returns the first frame that starts with a NaN, unless a graph is being captured. A signal's
/// handler that raises ends the work on the host, and the waiting. `values` is the optional output, or null.
std::optional<std::size_t> call(const Operation& operation, const Frames& input, const Frames& output,
                                const Frames* values, const CallOptions& options, bool checks_frames);

/// The same for an operation that gives a table, as its columns. It waits, and runs again if the table must grow.
nb::dict call_for_table(const Operation& operation, std::span<const Frames* const> inputs, const CallOptions& options);

/// What `lender` will be asked for on that GPU.
std::size_t scratch_bytes(const Operation::Choice& choice, BatchSize size, Channels channels,
                          const std::string& variant, int gpu);

}  // namespace amasia::python
