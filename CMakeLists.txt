cmake_minimum_required(VERSION 3.25)
project(Amasia VERSION 1.2.0 DESCRIPTION "Verified image benchmarks for CUDA, OpenCL and OpenMP" LANGUAGES CXX)

option(AMASIA_CUDA "Build the CUDA backend if a toolkit is found" ON)
option(AMASIA_OPENCL "Build the OpenCL backend if its headers and loader are found" ON)
option(AMASIA_MPI "Build 'amasia run --mpi' if MPI is found" ON)
option(AMASIA_TOOLS "Build the programs, and not only the library" ON)
option(AMASIA_FILES "Build the reading and writing of image files, which the programs need" ON)
option(AMASIA_PYTHON "Build the Python module, which needs nanobind" OFF)
option(AMASIA_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(AMASIA_FUZZER "Build the image parser's fuzzer, which needs Clang" OFF)
option(AMASIA_WERROR "Treat warnings as errors" OFF)
set(AMASIA_LOCAL_ARCHITECTURES "" CACHE STRING "Those of the default GPU architectures that this machine needs")

if(AMASIA_TOOLS AND NOT AMASIA_FILES)
  message(FATAL_ERROR "AMASIA_TOOLS needs AMASIA_FILES")
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)
# Installed programs go on finding libraries that are not the system's, such as those of a conda environment.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

# Each has a description in common/harness/algorithms, and a binary for each backend. Unless it is a chain of others,
# it has a folder in every backend.
set(AMASIA_ALGORITHMS srad sobel histeq downsample canny median bilateral label morphology otsu cells)
# Each has only the folders.
set(AMASIA_LIBRARY_OPERATIONS convert colour measure)
# Each is a source file of that name in those folders.
set(AMASIA_VARIANTS plain tuned)

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)
include(cmake/Embed.cmake)
include(cmake/Registry.cmake)

add_subdirectory(common)
foreach(backend IN LISTS AMASIA_BACKENDS)
  add_subdirectory(${backend})
endforeach()
if(AMASIA_TOOLS)
  add_subdirectory(tools)
endif()
if(AMASIA_PYTHON)
  add_subdirectory(python)
endif()
if(AMASIA_TOOLS AND AMASIA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(cmake/Install.cmake)

message(STATUS "Amasia's backends: ${AMASIA_BACKENDS}")
foreach(omission IN LISTS AMASIA_LEFT_OUT)
  message(STATUS "Left out: ${omission}")
endforeach()
