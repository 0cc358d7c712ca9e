# Compiles text files into a target, as `std::span<const amasia::EmbeddedFile> FUNCTION()`. Their names are relative to
# BASE. The build runs this same file as a script to write the source.

if(CMAKE_SCRIPT_MODE_FILE)
  set(entries "")
  foreach(name IN LISTS NAMES)
    file(READ "${BASE}/${name}" text)
    string(APPEND entries "    {\"${name}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  file(WRITE "${OUTPUT}" "#include \"core/text/embedded.hpp\"\n\nnamespace ${NAMESPACE} {\n"
       "std::span<const amasia::EmbeddedFile> ${FUNCTION}() {\n"
       "  static constexpr amasia::EmbeddedFile kFiles[] = {\n${entries}  };\n  return kFiles;\n}\n}\n")
  return()
endif()

function(amasia_embed target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAMESPACE;FUNCTION;BASE" "PATTERNS")
  list(TRANSFORM arg_PATTERNS PREPEND "${arg_BASE}/")
  file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE "${arg_BASE}" ${arg_PATTERNS})
  list(TRANSFORM names PREPEND "${arg_BASE}/" OUTPUT_VARIABLE paths)
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${arg_FUNCTION}.cpp")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DNAMES=${names}" "-DBASE=${arg_BASE}" "-DOUTPUT=${output}"
            "-DNAMESPACE=${arg_NAMESPACE}" "-DFUNCTION=${arg_FUNCTION}" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS ${paths} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    COMMENT "Embedding ${arg_FUNCTION}"
    VERBATIM)
  target_sources(${target} PRIVATE "${output}")
endfunction()
