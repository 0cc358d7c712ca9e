# Run as a script at every build. Writes OUTPUT, a source file that names the commit in SOURCE, if that has changed.

set(commit unknown)
set(modified false)
# A copy of the sources may lie inside some other project's repository.
if(EXISTS "${SOURCE}/.git")
  execute_process(COMMAND git -C "${SOURCE}" describe --always --abbrev=40 --dirty --exclude=*
                  OUTPUT_VARIABLE description ERROR_QUIET)
  if(description MATCHES "^([0-9a-f]+)(-dirty)?")
    set(commit "${CMAKE_MATCH_1}")
    if(CMAKE_MATCH_2)
      set(modified true)
    endif()
  endif()
endif()
file(CONFIGURE OUTPUT "${OUTPUT}" @ONLY CONTENT [[#include "core/commit.hpp"

const char* const amasia::build::kCommit = "@commit@";
const bool amasia::build::kModified = @modified@;
]])
