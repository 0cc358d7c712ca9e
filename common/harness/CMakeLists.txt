amasia_library(harness)
amasia_add_folders(amasia_harness . algorithms inputs program records running sensors start timing)
amasia_register_algorithms()
amasia_declare_backends()
target_link_libraries(amasia_harness PUBLIC amasia::files PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
# Both are only headers, which a user's own benchmark does not need.
target_link_libraries(amasia_harness PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> $<BUILD_INTERFACE:CLI11::CLI11>)

if(AMASIA_NVTX_INCLUDE_DIR)
  set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/joined/timing.cpp" PROPERTIES
                              COMPILE_DEFINITIONS AMASIA_HAS_NVTX COMPILE_OPTIONS "-idirafter${AMASIA_NVTX_INCLUDE_DIR}")
endif()

foreach(folder program records running sensors start)
  set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/joined/${folder}.cpp"
                              PROPERTIES COMPILE_OPTIONS "${AMASIA_QUICK_TO_COMPILE}")
endforeach()

amasia_record_commit(amasia_harness)
