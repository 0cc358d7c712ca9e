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
  file(CONFIGURE OUTPUT implementations.cpp @ONLY CONTENT [[#include "core/plans/chained.hpp"

namespace amasia::@backend@ {

@declarations@
Implementations implementations() {
  Implementations all;
  const auto add = [&](const char* variant, const Implementations& found) {
    for (const Implementation& one : found) all.emplace_back(one).variant = variant;
  };
@calls@  add_chains(all);
  return all;
}

}
]])
  target_sources(amasia_${backend} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/implementations.cpp")
endfunction()

# Adds `std::span<const ELEMENT> FUNCTION()` to a target. It joins the vectors that the functions in PARTS return.
function(amasia_register_list target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER;NAMESPACE;ELEMENT;FUNCTION" "PARTS")
  list(JOIN arg_PARTS "(), " declarations)
  list(JOIN arg_PARTS ", " functions)
  file(CONFIGURE OUTPUT ${arg_FUNCTION}.cpp @ONLY CONTENT [[#include "@arg_HEADER@"

namespace @arg_NAMESPACE@ {

std::vector<@arg_ELEMENT@> @declarations@();

std::span<const @arg_ELEMENT@> @arg_FUNCTION@() {
  // It is never destroyed, since a thread may outlive main().
  static const auto& all = *[] {
    auto* found = new std::vector<@arg_ELEMENT@>;
    for (const auto part : {@functions@}) {
      for (auto& one : part()) found->push_back(std::move(one));
    }
    return found;
  }();
  return all;
}

}
]])
  target_sources(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${arg_FUNCTION}.cpp")
endfunction()

# Adds signatures() to the core. operations/NAME.cpp defines declare_NAME().
function(amasia_register_signatures)
  set(parts ${AMASIA_ALGORITHMS} ${AMASIA_LIBRARY_OPERATIONS})
  list(TRANSFORM parts PREPEND declare_)
  amasia_register_list(amasia_core HEADER core/operations/signature.hpp NAMESPACE amasia ELEMENT Signature
                       FUNCTION signatures PARTS ${parts})
endfunction()

# Adds shape_spaces() to OpenCL. The file OPERATION/tuned.cpp defines OPERATION_shapes().
function(amasia_register_shapes)
  foreach(operation IN LISTS AMASIA_ALGORITHMS AMASIA_LIBRARY_OPERATIONS)
    if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${operation}/tuned.cpp")
      list(APPEND parts ${operation}_shapes)
    endif()
  endforeach()
  amasia_register_list(amasia_opencl HEADER opencl/runtime/shapes.hpp NAMESPACE amasia::opencl ELEMENT ShapeSpace
                       FUNCTION shape_spaces PARTS ${parts})
endfunction()

# Adds algorithms() to the harness. algorithms/NAME.hpp declares describe_NAME().
function(amasia_register_algorithms)
  set(includes "")
  set(calls "")
  foreach(algorithm IN LISTS AMASIA_ALGORITHMS)
    string(APPEND includes "#include \"harness/algorithms/${algorithm}.hpp\"\n")
    string(APPEND calls "with_signature(describe_${algorithm}()), ")
  endforeach()
  file(CONFIGURE OUTPUT algorithm_list.cpp @ONLY CONTENT [[@includes@
std::span<const amasia::Algorithm> amasia::algorithms() {
  static const std::vector<Algorithm> all = {@calls@};
  return all;
}
]])
  target_sources(amasia_harness PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/algorithm_list.cpp")
endfunction()

# Adds the public header amasia/backends.hpp to the harness, which itself includes no backend.
function(amasia_declare_backends)
  set(declarations "")
  foreach(backend IN LISTS AMASIA_BACKENDS)
    string(APPEND declarations "namespace ${backend} {\nBackend backend();\n}\n")
  endforeach()
  set(folder "${PROJECT_BINARY_DIR}/generated/include")
  configure_file(backends.hpp.in "${folder}/amasia/backends.hpp" @ONLY)
  target_include_directories(amasia_harness PUBLIC "$<BUILD_INTERFACE:${folder}>")
  install(DIRECTORY "${folder}/" TYPE INCLUDE)
endfunction()

# The program ALGORITHM_BACKEND. All its code but one line is in the libraries.
function(amasia_add_binary algorithm backend)
  set(binary ${algorithm}_${backend})
  file(CONFIGURE OUTPUT ${binary}.cpp @ONLY CONTENT [[#include "harness/start/binary_main.hpp"
int main(int argc, char** argv) { return amasia::binary_main(argc, argv, "@algorithm@", amasia::@backend@::backend); }
]])
  add_executable(${binary} "${CMAKE_CURRENT_BINARY_DIR}/${binary}.cpp")
  amasia_configure(${binary})
  target_link_libraries(${binary} PRIVATE amasia::harness amasia::${backend})
  install(TARGETS ${binary})
endfunction()

# Adds linked_backends() to a program, and links it with them all.
function(amasia_link_backends target)
  list(TRANSFORM AMASIA_BACKENDS APPEND "::backend()" OUTPUT_VARIABLE calls)
  list(JOIN calls ", " calls)
  file(CONFIGURE OUTPUT linked_backends.cpp @ONLY CONTENT [[#include "amasia/backends.hpp"
#include "core/devices/backend.hpp"

namespace amasia {
std::vector<Backend> linked_backends() { return {@calls@}; }
}
]])
  target_sources(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/linked_backends.cpp")
  list(TRANSFORM AMASIA_BACKENDS PREPEND "amasia::" OUTPUT_VARIABLE libraries)
  target_link_libraries(${target} PRIVATE ${libraries})
endfunction()
