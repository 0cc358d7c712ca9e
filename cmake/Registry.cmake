# The lists of algorithms and variants are written from the names in the top CMakeLists.txt, so that no source has one.

# Adds implementations() to a backend. The source file OPERATION/VARIANT defines VARIANT_OPERATION(). A variant need not
# have a file in every folder or backend.
function(amasia_register_variants backend)
  set(declarations "")
  set(calls "")
  foreach(operation IN LISTS AMASIA_ALGORITHMS AMASIA_LIBRARY_OPERATIONS)
    foreach(variant IN LISTS AMASIA_VARIANTS)
      set(stem "${CMAKE_CURRENT_SOURCE_DIR}/${operation}/${variant}")
      if(EXISTS "${stem}.cpp" OR EXISTS "${stem}.cu")
        string(APPEND declarations "Implementations ${variant}_${operation}();\n")
        string(APPEND calls "  add(\"${variant}\", ${variant}_${operation}());\n")
      endif()
    endforeach()
  endforeach()
  file(CONFIGURE OUTPUT implementations.cpp @ONLY CONTENT [[#include "core/pipeline.hpp"

namespace amasia::@backend@ {

@declarations@
Implementations implementations() {
  Implementations all;
  const auto add = [&](const char* variant, const Implementations& found) {
    for (const Implementation& one : found) all.emplace_back(one).variant = variant;
  };
@calls@  return all;
}

}
]])
  target_sources(amasia_${backend} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/implementations.cpp")
endfunction()

# Adds algorithms() to the harness. algorithms/NAME.hpp declares describe_NAME().
function(amasia_register_algorithms)
  set(includes "")
  set(calls "")
  foreach(algorithm IN LISTS AMASIA_ALGORITHMS)
    string(APPEND includes "#include \"harness/algorithms/${algorithm}.hpp\"\n")
    string(APPEND calls "describe_${algorithm}(), ")
  endforeach()
  file(CONFIGURE OUTPUT algorithm_list.cpp @ONLY CONTENT [[@includes@
std::span<const amasia::Algorithm> amasia::algorithms() {
  static const std::vector<Algorithm> all = {@calls@};
  return all;
}
]])
  target_sources(amasia_harness PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/algorithm_list.cpp")
endfunction()
