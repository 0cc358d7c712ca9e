// cmake/Commit.cmake defines these in a file of their own, so that a new commit recompiles nothing else.

#pragma once

namespace amasia::build {

extern const char* const kCommit;
/// Whether tracked files differed from it.
extern const bool kModified;

}  // namespace amasia::build
