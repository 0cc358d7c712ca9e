find_package(GTest CONFIG REQUIRED)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

# The program FOLDER_tests, from the sources in one folder.
function(amasia_test_program folder)
  add_executable(${folder}_tests)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  amasia_join(${folder}_tests ${folder} ${sources})
  amasia_configure(${folder}_tests)
  # Optimising the tests' own code would double the build's time.
  target_compile_options(${folder}_tests PRIVATE -O0)
  target_link_libraries(${folder}_tests PRIVATE GTest::gmock_main ${ARGN})
endfunction()

add_library(fake_nvml MODULE support/fake_nvml.cpp)

amasia_test_program(unit amasia_tune amasia_compare amasia::openmp PNG::PNG JPEG::JPEG)
target_compile_definitions(unit_tests PRIVATE AMASIA_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data"
                                              AMASIA_SOURCE="${PROJECT_SOURCE_DIR}"
                                              AMASIA_FAKE_NVML="$<TARGET_FILE:fake_nvml>")
add_dependencies(unit_tests fake_nvml)
target_compile_definitions(unit_tests PRIVATE $<$<BOOL:${AMASIA_HAS_EXIF}>:AMASIA_HAS_EXIF>)
if(AMASIA_HAS_TIFF)
  target_compile_definitions(unit_tests PRIVATE AMASIA_HAS_TIFF)
  target_link_libraries(unit_tests PRIVATE TIFF::TIFF)
endif()
add_test(NAME unit COMMAND unit_tests)

amasia_test_program(kernels amasia::harness hwy::hwy)
# The same vector targets as the library, so that the tests list those that it has.
target_compile_definitions(kernels_tests PRIVATE $<TARGET_PROPERTY:amasia_openmp,COMPILE_DEFINITIONS>)
target_compile_definitions(kernels_tests PRIVATE AMASIA_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
target_compile_options(kernels_tests PRIVATE ${AMASIA_VECTOR_FLOOR})
set(no_device 77)
target_compile_definitions(kernels_tests PRIVATE AMASIA_NO_DEVICE=${no_device})
set(left_out *portable_cpu)
set(seconds 1800)
if(CMAKE_CROSSCOMPILING_EMULATOR)
  # This test starts its own program afresh, which the host cannot run.
  string(APPEND left_out :ThreadsThatCannotStart*)
  set(seconds 14400)
endif()
foreach(backend IN LISTS AMASIA_BACKENDS)
  string(TOUPPER ${backend} upper)
  target_link_libraries(kernels_tests PRIVATE amasia::${backend})
  target_compile_definitions(kernels_tests PRIVATE AMASIA_HAS_${upper})
  add_test(NAME ${backend} COMMAND kernels_tests --gtest_filter=${backend}/*:*.${backend}-${left_out})
  set_tests_properties(${backend} PROPERTIES SKIP_RETURN_CODE ${no_device} TIMEOUT ${seconds})
endforeach()

if("cuda" IN_LIST AMASIA_BACKENDS)
  target_link_libraries(kernels_tests PRIVATE ${AMASIA_CUDART})
endif()

add_test(NAME work COMMAND kernels_tests --gtest_filter=Work.*)
if("opencl" IN_LIST AMASIA_BACKENDS)
  include(opencl_drivers.cmake)
endif()

foreach(program faulty_sobel faulty_srad faulty_shapes)
  add_executable(${program} support/${program}.cpp)
  amasia_configure(${program})
  target_link_libraries(${program} PRIVATE amasia::harness amasia::openmp)
endforeach()

amasia_test_program(programs amasia::harness)
target_compile_definitions(programs_tests PRIVATE AMASIA_BINARIES="$<TARGET_FILE_DIR:amasia>"
                                                  AMASIA_TEST_BINARIES="$<TARGET_FILE_DIR:faulty_sobel>")
add_dependencies(programs_tests amasia amasia_bench faulty_sobel faulty_srad faulty_shapes)
add_test(NAME programs COMMAND programs_tests)
if(AMASIA_NVTX_INCLUDE_DIR)
  add_library(fake_profiler MODULE support/fake_profiler.cpp)
  target_include_directories(fake_profiler SYSTEM PRIVATE "${AMASIA_NVTX_INCLUDE_DIR}")
  target_compile_definitions(programs_tests PRIVATE AMASIA_FAKE_PROFILER="$<TARGET_FILE:fake_profiler>")
  add_dependencies(programs_tests fake_profiler)
endif()
if(AMASIA_HAS_MPI)
  target_compile_definitions(programs_tests PRIVATE AMASIA_MPIEXEC="${MPIEXEC_EXECUTABLE}")
endif()

add_executable(rewrite_records support/rewrite_records.cpp)
amasia_configure(rewrite_records)
target_link_libraries(rewrite_records PRIVATE amasia::harness)
if(AMASIA_PYTHON)
  add_test(NAME python COMMAND "${AMASIA_INTERPRETER}" -B -m pytest -q -p no:cacheprovider "${CMAKE_CURRENT_SOURCE_DIR}/python")
  set_tests_properties(python PROPERTIES ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;\
AMASIA_BINARIES=$<TARGET_FILE_DIR:amasia>;AMASIA_REWRITE_RECORDS=$<TARGET_FILE:rewrite_records>")
endif()

add_test(NAME examples COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/installed_examples.sh" "${CMAKE_COMMAND}" "${PROJECT_BINARY_DIR}"
         "-Dhwy_DIR=${hwy_DIR}" "-Dfmt_DIR=${fmt_DIR}" "-DCUDAToolkit_ROOT=${CUDAToolkit_BIN_DIR}/.."
         "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}" "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}"
         "-DCMAKE_CUDA_COMPILER=${CMAKE_CUDA_COMPILER}")
# layers_test.cpp shows that the library's sources include none of these either.
add_test(NAME library_alone
         COMMAND "${CMAKE_COMMAND}" -S "${PROJECT_SOURCE_DIR}" -B library_alone --fresh --no-warn-unused-cli -DAMASIA_TOOLS=OFF
                 -DAMASIA_CUDA=OFF "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}" "-DCMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH}"
                 -DCMAKE_DISABLE_FIND_PACKAGE_nlohmann_json=ON -DCMAKE_DISABLE_FIND_PACKAGE_CLI11=ON
                 -DCMAKE_DISABLE_FIND_PACKAGE_benchmark=ON -DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON)
# Jetson Orin needs machine code for sm_87 itself, or PTX for that or an older one. An entry with "-real" has no PTX.
add_test(NAME orin_has_code COMMAND "${CMAKE_COMMAND}" -E echo for ${AMASIA_DEFAULT_ARCHITECTURES} .)
set_tests_properties(orin_has_code PROPERTIES PASS_REGULAR_EXPRESSION " (87-real|(7[0-9]|8[0-7])(-virtual)?) ")

# Compiled here as well, so that they have compile commands for the linter.
add_library(outside_sources OBJECT consumer/consumer.cpp ../examples/edges.cpp ../examples/chain.cpp
                                   ../examples/own_kernel/sobel_openmp.cpp fuzz/netpbm_fuzzer.cpp)
amasia_configure(outside_sources)
target_link_libraries(outside_sources PRIVATE amasia::harness amasia::openmp)
if("opencl" IN_LIST AMASIA_BACKENDS)
  target_sources(outside_sources PRIVATE ../examples/own_kernel/sobel_opencl.cpp)
  target_link_libraries(outside_sources PRIVATE amasia::opencl)
endif()

if(AMASIA_FUZZER)
  add_executable(netpbm_fuzzer fuzz/netpbm_fuzzer.cpp)
  amasia_configure(netpbm_fuzzer)
  target_link_options(netpbm_fuzzer PRIVATE -fsanitize=fuzzer)
  target_link_libraries(netpbm_fuzzer PRIVATE amasia::files)
  target_compile_options(amasia_files PRIVATE -fsanitize=fuzzer-no-link)
  add_test(NAME fuzz COMMAND netpbm_fuzzer -seed=1 -runs=200000 -max_len=256 -malloc_limit_mb=16
                             "-dict=${CMAKE_CURRENT_SOURCE_DIR}/fuzz/netpbm.dict")
endif()
