# CPack reads this first. A package is for other machines too, so it gets the architectures that run_all.sh left out.
execute_process(COMMAND "${CMAKE_COMMAND}" -DAMASIA_LOCAL_ARCHITECTURES= "${CPACK_AMASIA_BUILD}" OUTPUT_QUIET
                COMMAND_ERROR_IS_FATAL ANY)
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
execute_process(COMMAND "${CMAKE_COMMAND}" --build "${CPACK_AMASIA_BUILD}" --target amasia --parallel ${cores}
                COMMAND_ERROR_IS_FATAL ANY)
