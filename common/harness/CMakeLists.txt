amasia_library(harness)
amasia_register_algorithms()
target_link_libraries(amasia_harness PUBLIC amasia::files PRIVATE Threads::Threads ${CMAKE_DL_LIBS}
                                                                  $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

set(commit_header "${PROJECT_BINARY_DIR}/generated/commit.hpp")
add_custom_target(amasia_commit BYPRODUCTS "${commit_header}" VERBATIM
                  COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DOUTPUT=${commit_header}"
                          -P "${PROJECT_SOURCE_DIR}/cmake/Commit.cmake")
add_dependencies(amasia_harness amasia_commit)
