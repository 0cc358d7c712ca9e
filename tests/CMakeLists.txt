find_package(GTest CONFIG REQUIRED)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

# The program FOLDER_tests, from the sources in one folder.
function(amasia_test_program folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/faulty_")
  add_executable(${folder}_tests ${sources})
  amasia_configure(${folder}_tests)
  # Optimising the tests' own code would double the build's time.
  target_compile_options(${folder}_tests PRIVATE -O0)
  target_link_libraries(${folder}_tests PRIVATE GTest::gmock_main ${ARGN})
endfunction()

amasia_test_program(unit amasia_suite amasia::openmp PNG::PNG JPEG::JPEG)
target_compile_definitions(unit_tests PRIVATE AMASIA_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
add_test(NAME unit COMMAND unit_tests)

amasia_test_program(kernels hwy::hwy)
# The same vector targets as the library, so that the tests list those that it has.
target_compile_definitions(kernels_tests PRIVATE $<TARGET_PROPERTY:amasia_openmp,COMPILE_DEFINITIONS>)
target_compile_options(kernels_tests PRIVATE ${AMASIA_VECTOR_FLOOR})
foreach(backend IN LISTS AMASIA_BACKENDS)
  string(TOUPPER ${backend} upper)
  target_link_libraries(kernels_tests PRIVATE amasia::${backend})
  target_compile_definitions(kernels_tests PRIVATE AMASIA_HAS_${upper})
  add_test(NAME ${backend} COMMAND kernels_tests --gtest_filter=${backend}/*-*portable_cpu)
  set_tests_properties(${backend} PROPERTIES SKIP_REGULAR_EXPRESSION "no device: " TIMEOUT 1800)
endforeach()

find_program(AMASIA_OCLGRIND oclgrind)
if(AMASIA_OCLGRIND AND "opencl" IN_LIST AMASIA_BACKENDS)
  # Oclgrind exits with 0 whatever it finds, so its log must be empty too.
  add_test(NAME oclgrind COMMAND sh -c [["$0" --data-races --log oclgrind.log "$@" && ! grep -m 60 . oclgrind.log]]
           "${AMASIA_OCLGRIND}" $<TARGET_FILE:kernels_tests> --gtest_filter=opencl/*SmallCases*-*/tuned)
  set_tests_properties(oclgrind PROPERTIES FAIL_REGULAR_EXPRESSION "no device: ")
endif()

add_executable(faulty_sobel programs/faulty_sobel.cpp)
amasia_configure(faulty_sobel)
target_link_libraries(faulty_sobel PRIVATE amasia_single amasia::openmp)

amasia_test_program(programs amasia_suite)
target_compile_definitions(programs_tests PRIVATE AMASIA_BINARIES="$<TARGET_FILE_DIR:amasia>"
                                                  AMASIA_TEST_BINARIES="$<TARGET_FILE_DIR:faulty_sobel>")
add_dependencies(programs_tests amasia amasia_bench faulty_sobel)
add_test(NAME programs COMMAND programs_tests)

set(prefix "${CMAKE_CURRENT_BINARY_DIR}/installed")
add_test(NAME install COMMAND "${CMAKE_COMMAND}" --install "${PROJECT_BINARY_DIR}" --prefix "${prefix}")
add_test(NAME consumer
         COMMAND "${CMAKE_CTEST_COMMAND}" --build-and-test "${CMAKE_CURRENT_SOURCE_DIR}/consumer" consumer
                 --build-generator "${CMAKE_GENERATOR}"
                 --build-options "-DAmasia_ROOT=${prefix}" "-Dhwy_DIR=${hwy_DIR}" "-Dfmt_DIR=${fmt_DIR}"
                                 "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}" "-DCUDAToolkit_ROOT=${CUDAToolkit_BIN_DIR}/.."
                 --test-command consumer)
set_tests_properties(install PROPERTIES FIXTURES_SETUP installed)
set_tests_properties(consumer PROPERTIES FIXTURES_REQUIRED installed)
# Built here as well, so that it has a compile command for the linter.
add_library(consumer_source OBJECT consumer/consumer.cpp)
target_link_libraries(consumer_source PRIVATE amasia::openmp)
