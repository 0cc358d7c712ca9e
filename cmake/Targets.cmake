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

# Adds source files to a target as one translation unit, joined/NAME.cpp. Most of a small file's compile time goes to its
# headers, so this is about four times as fast. The files' private names must differ. scripts/tidy.py reads these too.
function(amasia_join target name)
  set(includes "")
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${PROJECT_SOURCE_DIR}")
    string(APPEND includes "#include \"${source}\"\n")
  endforeach()
  file(CONFIGURE OUTPUT joined/${name}.cpp CONTENT "${includes}")
  target_sources(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/joined/${name}.cpp")
endfunction()

# Adds each folder's source files to a target, joined.
function(amasia_add_folders target)
  foreach(folder IN LISTS ARGN)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    file(REAL_PATH ${folder} path)
    cmake_path(GET path FILENAME name)
    amasia_join(${target} ${name} ${sources})
  endforeach()
endfunction()

# The library amasia::NAME, as yet without sources.
function(amasia_library name)
  add_library(amasia_${name} STATIC)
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
  # Variants are compiled apart, so that none affects another's code or names.
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.cu)
  target_sources(amasia_${name} PRIVATE ${sources})
  amasia_register_variants(${name})
  target_link_libraries(amasia_${name} PUBLIC amasia::core)
  if(AMASIA_FILES)
    target_link_libraries(amasia_${name} INTERFACE amasia::files)
  endif()
endfunction()

# Gives a target what core/commit.hpp declares.
function(amasia_record_commit target)
  set(source "${CMAKE_CURRENT_BINARY_DIR}/commit.cpp")
  add_custom_target(${target}_commit BYPRODUCTS "${source}" VERBATIM
                    COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DOUTPUT=${source}"
                            -P "${PROJECT_SOURCE_DIR}/cmake/Commit.cmake")
  target_sources(${target} PRIVATE "${source}")
  add_dependencies(${target} ${target}_commit)
endfunction()
