# A static library of the sources in one folder of tools/.
function(amasia_tool_library folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(amasia_${folder} STATIC ${sources})
  amasia_configure(amasia_${folder})
  target_link_libraries(amasia_${folder} PUBLIC amasia::common ${ARGN})
endfunction()

amasia_tool_library(shared CLI11::CLI11)
amasia_tool_library(single amasia_shared)
amasia_tool_library(tables)
amasia_tool_library(suite amasia_shared amasia_tables nlohmann_json::nlohmann_json)
amasia_embed(amasia_suite NAMESPACE amasia FUNCTION preset_files BASE "${PROJECT_SOURCE_DIR}/data/presets"
             PATTERNS *.json)

add_executable(amasia amasia.cpp)
amasia_configure(amasia)
target_link_libraries(amasia PRIVATE amasia_suite)
install(TARGETS amasia)

add_subdirectory(bench)

foreach(backend IN LISTS AMASIA_BACKENDS)
  foreach(algorithm IN LISTS AMASIA_ALGORITHMS)
    set(binary ${algorithm}_${backend})
    add_executable(${binary} single/main.cpp)
    amasia_configure(${binary})
    target_compile_definitions(${binary} PRIVATE AMASIA_ALGORITHM="${algorithm}" AMASIA_BACKEND=${backend}
                                                 AMASIA_BACKEND_HEADER="${backend}/runtime/backend.hpp")
    target_link_libraries(${binary} PRIVATE amasia_single amasia::${backend})
    add_dependencies(amasia ${binary})
    install(TARGETS ${binary})
  endforeach()
endforeach()
