// A forked child has none of its parent's threads, and libgomp would wait for them for ever.

#pragma once

#include <functional>

namespace amasia::openmp {

/// From now on, each fork first ends the forking thread's OpenMP threads, whoever started them. Both processes then
/// start new ones.
void end_threads_before_forks() noexcept;

/// Runs work that has parallel regions. It is for a module that may be loaded only after a fork, too late for the
/// above.
void avoiding_lost_threads(const std::function<void()>& work);

}  // namespace amasia::openmp
