amasia_library(harness)
amasia_register_algorithms()
amasia_declare_backends()
target_link_libraries(amasia_harness PUBLIC amasia::files PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
# Both are only headers, which a user's own benchmark does not need.
target_link_libraries(amasia_harness PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> $<BUILD_INTERFACE:CLI11::CLI11>)

file(GLOB without_pixels program/*.cpp records/*.cpp running/*.cpp sensors/*.cpp)
set_source_files_properties(${without_pixels} PROPERTIES COMPILE_OPTIONS "${AMASIA_QUICK_TO_COMPILE}")

set(commit_header "${PROJECT_BINARY_DIR}/generated/commit.hpp")
add_custom_target(amasia_commit BYPRODUCTS "${commit_header}" VERBATIM
                  COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DOUTPUT=${commit_header}"
                          -P "${PROJECT_SOURCE_DIR}/cmake/Commit.cmake")
add_dependencies(amasia_harness amasia_commit)
