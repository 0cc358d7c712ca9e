# Another project that uses the installed library, under the package's other spelling.
cmake_minimum_required(VERSION 3.25)
project(Consumer LANGUAGES CXX)

find_package(Amasia 1.0 REQUIRED)
add_executable(consumer consumer.cpp)
foreach(backend IN LISTS Amasia_BACKENDS)
  string(TOUPPER ${backend} upper)
  target_link_libraries(consumer PRIVATE amasia::${backend})
  target_compile_definitions(consumer PRIVATE HAS_${upper})
endforeach()
