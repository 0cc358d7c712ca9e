amasia_library(common)
target_link_libraries(amasia_common PRIVATE Threads::Threads PNG::PNG JPEG::JPEG ${CMAKE_DL_LIBS}
                                            $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

# Result files record the flags that affect the code, and not the warnings.
string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
set(cxx_flags ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${type}} ${AMASIA_CXX_FLAGS})
list(JOIN CMAKE_CUDA_ARCHITECTURES "," architectures)
set(cuda_flags ${CMAKE_CUDA_FLAGS} ${CMAKE_CUDA_FLAGS_${type}} ${AMASIA_CUDA_FLAGS} "(for ${architectures})")
foreach(flags cxx_flags cuda_flags)
  list(FILTER ${flags} EXCLUDE REGEX "^--?W[^ ]*$")
  list(JOIN ${flags} " " ${flags})
endforeach()
configure_file(build_info.hpp.in "${PROJECT_BINARY_DIR}/generated/build_info.hpp" @ONLY)

set(commit_header "${PROJECT_BINARY_DIR}/generated/commit.hpp")
add_custom_target(amasia_commit BYPRODUCTS "${commit_header}" VERBATIM
                  COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DOUTPUT=${commit_header}"
                          -P "${PROJECT_SOURCE_DIR}/cmake/Commit.cmake")
add_dependencies(amasia_common amasia_commit)
