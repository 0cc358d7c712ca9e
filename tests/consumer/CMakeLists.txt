# Another project that uses the installed library.
cmake_minimum_required(VERSION 3.25)
project(Consumer LANGUAGES CXX)

find_package(Amasia 1.0 REQUIRED)
add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE amasia::openmp)
