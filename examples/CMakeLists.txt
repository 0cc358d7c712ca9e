# A project of its own, which uses an installed Amasia:
#   cmake -S examples -B build-examples -Damasia_ROOT=PREFIX && cmake --build build-examples
cmake_minimum_required(VERSION 3.25)
project(AmasiaExamples LANGUAGES CXX)

find_package(amasia 1.0 REQUIRED)

foreach(example edges chain)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE amasia::openmp)  # or amasia::cuda, amasia::opencl
endforeach()
