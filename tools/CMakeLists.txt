add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${AMASIA_QUICK_TO_COMPILE}>")

# A static library of the sources in one folder of tools/.
function(amasia_tool_library folder)
  add_library(amasia_${folder} STATIC)
  amasia_add_folders(amasia_${folder} ${folder})
  amasia_configure(amasia_${folder})
  target_link_libraries(amasia_${folder} PUBLIC amasia::harness ${ARGN})
endfunction()

amasia_tool_library(statistics)
target_include_directories(amasia_statistics SYSTEM PRIVATE "${AMASIA_BOOST_INCLUDE_DIR}")
# Recent Clangs cannot compile Boost 1.74's lexical_cast, which doubles do not need.
target_compile_definitions(amasia_statistics PRIVATE BOOST_MATH_NO_LEXICAL_CAST)
amasia_tool_library(tables amasia_statistics)
amasia_tool_library(compare amasia_tables)
amasia_tool_library(report amasia_tables)
amasia_embed(amasia_report NAMESPACE amasia FUNCTION report_styles BASE "${CMAKE_CURRENT_SOURCE_DIR}/report" PATTERNS *.css)
amasia_tool_library(suite amasia_report nlohmann_json::nlohmann_json)
if(AMASIA_HAS_MPI)
  target_link_libraries(amasia_suite PRIVATE MPI::MPI_CXX)
  target_compile_definitions(amasia_suite PRIVATE AMASIA_HAS_MPI)
endif()
if(AMASIA_HAS_HWLOC)
  target_include_directories(amasia_suite SYSTEM PRIVATE "${AMASIA_HWLOC_INCLUDE_DIR}")
  target_link_libraries(amasia_suite PRIVATE "${AMASIA_HWLOC_LIBRARY}")
  target_compile_definitions(amasia_suite PUBLIC AMASIA_HAS_HWLOC)
endif()
list(JOIN AMASIA_ALL_BACKENDS "," backend_names)
target_compile_definitions(amasia_suite PRIVATE AMASIA_BACKEND_NAMES="${backend_names}")
amasia_embed(amasia_suite NAMESPACE amasia FUNCTION preset_files BASE "${PROJECT_SOURCE_DIR}/data/presets"
             PATTERNS *.json)

amasia_tool_library(tune amasia_suite)

add_executable(amasia amasia.cpp)
amasia_configure(amasia)
target_link_libraries(amasia PRIVATE amasia_tune amasia_compare)
install(TARGETS amasia)

add_subdirectory(bench)

foreach(backend IN LISTS AMASIA_BACKENDS)
  foreach(algorithm IN LISTS AMASIA_ALGORITHMS)
    amasia_add_binary(${algorithm} ${backend})
    add_dependencies(amasia ${algorithm}_${backend})
  endforeach()
endforeach()
