# Another project that takes Amasia in through FetchContent, and links every backend that it finds.
cmake_minimum_required(VERSION 3.25)
project(Embedding LANGUAGES CXX)

include(FetchContent)
set(AMASIA_TOOLS OFF)
FetchContent_Declare(amasia GIT_REPOSITORY "${CMAKE_CURRENT_SOURCE_DIR}/../.." GIT_TAG main)
FetchContent_MakeAvailable(amasia)

add_executable(consumer ../consumer/consumer.cpp)
foreach(backend openmp opencl cuda)
  if(TARGET amasia::${backend})
    string(TOUPPER ${backend} upper)
    target_link_libraries(consumer PRIVATE amasia::${backend})
    target_compile_definitions(consumer PRIVATE HAS_${upper})
  endif()
endforeach()
