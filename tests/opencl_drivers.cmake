# The OpenCL runtime's own tests, and the drivers that stand in for hardware that we do not have.

add_test(NAME opencl_runtime COMMAND kernels_tests --gtest_filter=OpenCl*)
# A borrowed context needs two devices, which PoCL can offer.
set_tests_properties(opencl_runtime PROPERTIES ENVIRONMENT "POCL_DEVICES=pthread basic" SKIP_RETURN_CODE ${no_device})

add_test(NAME opencl_shapes COMMAND kernels_tests --gtest_filter=Shapes.*:opencl/*SmallCases*/tuned_portable_cpu)
set_tests_properties(opencl_shapes PROPERTIES SKIP_RETURN_CODE ${no_device})

set(every_variant --gtest_filter=opencl/*SmallCases*-*/tuned)

find_program(AMASIA_OCLGRIND oclgrind)
if(AMASIA_OCLGRIND)
  foreach(group 32 1024)
    # Oclgrind exits with 0 whatever it finds, so its log must be empty too.
    add_test(NAME oclgrind_${group}
             COMMAND sh -c [[log=$1.log && shift && "$0" --data-races --log $log "$@" && ! grep -m 60 . $log]]
                     "${AMASIA_OCLGRIND}" oclgrind_${group} --max-wgsize ${group} $<TARGET_FILE:kernels_tests> ${every_variant})
  endforeach()
endif()

find_file(AMASIA_MESA_DRIVER rusticl.icd PATHS /etc/OpenCL/vendors)
if(AMASIA_MESA_DRIVER)
  # Mesa takes many minutes to compile the CPU-shaped networks of the larger medians. A CPU's work-item sorts a whole
  # tile of a wide median, which takes more than the 65535 rounds that llvmpipe gives its loops.
  add_test(NAME mesa COMMAND kernels_tests ${every_variant}:*Median/tuned_portable_cpu)
  set_tests_properties(mesa PROPERTIES ENVIRONMENT
                       "RUSTICL_ENABLE=llvmpipe;RUSTICL_DEVICE_TYPE=gpu;OCL_ICD_VENDORS=${AMASIA_MESA_DRIVER}")
endif()
