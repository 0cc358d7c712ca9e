# What every target of the project is compiled with.

set(AMASIA_CXX_FLAGS -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-missing-field-initializers -fno-math-errno)
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  list(APPEND AMASIA_CXX_FLAGS -Wno-bitwise-instead-of-logical)  # kernels avoid branches that way
endif()
# CMake 3.25 does not know that nvcc 13 takes C++20.
set(AMASIA_CUDA_FLAGS -std=c++20 --expt-relaxed-constexpr -lineinfo)
if(AMASIA_WERROR)
  list(APPEND AMASIA_CXX_FLAGS -Werror)
  list(APPEND AMASIA_CUDA_FLAGS --Werror=all-warnings)
endif()
set(CMAKE_CUDA_STANDARD_DEFAULT "")
# For code that handles text and not pixels. Optimising it fully would double its compile time, and gain nothing.
set(AMASIA_QUICK_TO_COMPILE "$<$<CONFIG:Release>:-O1>")

function(amasia_configure target)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/common"
                                               "${PROJECT_BINARY_DIR}/generated")
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${AMASIA_CXX_FLAGS}>"
                                           "$<$<COMPILE_LANGUAGE:CUDA>:${AMASIA_CUDA_FLAGS}>")
  target_link_libraries(${target} PRIVATE fmt::fmt)
endfunction()

# The library amasia::NAME, from every source file under the current folder.
function(amasia_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.cu)
  add_library(amasia_${name} STATIC ${sources})
  add_library(amasia::${name} ALIAS amasia_${name})
  amasia_configure(amasia_${name})
  set_target_properties(amasia_${name} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(amasia_${name} PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
                                                   "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
  target_compile_features(amasia_${name} INTERFACE cxx_std_20)
  install(TARGETS amasia_${name} EXPORT AmasiaTargets)
  install(DIRECTORY include/ TYPE INCLUDE OPTIONAL)
endfunction()

# The library of a backend. It uses the core alone, and passes the image files on to the programs that link it.
function(amasia_backend name)
  amasia_library(${name})
  amasia_register_variants(${name})
  target_link_libraries(amasia_${name} PRIVATE amasia::core INTERFACE amasia::common)
endfunction()
