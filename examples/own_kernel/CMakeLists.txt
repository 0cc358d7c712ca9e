# A Sobel of one's own for each backend of an installed Amasia. docs/own-kernels.md walks through it.
#   cmake -S examples/own_kernel -B build-own -Damasia_ROOT=PREFIX && cmake --build build-own
cmake_minimum_required(VERSION 3.25)
project(OwnKernel LANGUAGES CXX)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(amasia REQUIRED COMPONENTS harness openmp OPTIONAL_COMPONENTS opencl cuda)

add_executable(my_sobel_openmp sobel_openmp.cpp)
target_link_libraries(my_sobel_openmp PRIVATE amasia::harness amasia::openmp OpenMP::OpenMP_CXX)

if(amasia_opencl_FOUND)
  add_executable(my_sobel_opencl sobel_opencl.cpp)
  target_compile_definitions(my_sobel_opencl PRIVATE CL_TARGET_OPENCL_VERSION=120)
  target_link_libraries(my_sobel_opencl PRIVATE amasia::harness amasia::opencl OpenCL::OpenCL)
endif()

if(amasia_cuda_FOUND)
  if(NOT CMAKE_CUDA_COMPILER)
    set(CMAKE_CUDA_COMPILER "${CUDAToolkit_NVCC_EXECUTABLE}")
  endif()
  enable_language(CUDA)
  # CMake 3.25 does not know that nvcc 13 takes C++20, so it is left to a flag.
  set(CMAKE_CUDA_STANDARD_DEFAULT "")
  add_executable(my_sobel_cuda sobel_cuda.cu)
  target_compile_options(my_sobel_cuda PRIVATE -std=c++20 --expt-relaxed-constexpr)
  target_link_libraries(my_sobel_cuda PRIVATE amasia::harness amasia::cuda)
endif()
