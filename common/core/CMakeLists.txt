amasia_library(core)
amasia_add_folders(amasia_core devices host operations planning plans text)
target_link_libraries(amasia_core PRIVATE Threads::Threads)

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
