#pragma once

#include <exception>

namespace amasia {

/// Thrown in place of a child's outcome once SIGINT, SIGTERM or SIGHUP has arrived.
struct Interrupted : std::exception {};

/// Makes those signals stop the child in progress and throw Interrupted, where they would end this process.
void catch_interrupts();
void throw_if_interrupted();

}  // namespace amasia
