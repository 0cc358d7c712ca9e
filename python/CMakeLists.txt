find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
set(AMASIA_INTERPRETER "${Python_EXECUTABLE}" PARENT_SCOPE)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_native NB_SUPPRESS_WARNINGS NOMINSIZE)
file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
if("cuda" IN_LIST AMASIA_BACKENDS)
  target_compile_definitions(_native PRIVATE AMASIA_HAS_CUDA)
  target_link_libraries(_native PRIVATE amasia::cuda ${AMASIA_CUDART})
else()
  list(FILTER sources EXCLUDE REGEX "cuda_place.cpp$")
endif()
amasia_join(_native native ${sources})
amasia_record_commit(_native)
amasia_configure(_native)
target_link_libraries(_native PRIVATE amasia::openmp)
# Another copy of the CUDA runtime or of Amasia may be in the process.
target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL)

if(AMASIA_TOOLS)
  nanobind_add_module(_benchmark NB_SUPPRESS_WARNINGS ../tools/python/benchmark.cpp)
  amasia_configure(_benchmark)
  target_link_libraries(_benchmark PRIVATE amasia::harness)
  amasia_link_backends(_benchmark)
  target_link_options(_benchmark PRIVATE LINKER:--exclude-libs,ALL)
  set_target_properties(_benchmark PROPERTIES LIBRARY_OUTPUT_DIRECTORY amasia)
  install(TARGETS _benchmark LIBRARY DESTINATION amasia COMPONENT python EXCLUDE_FROM_ALL)
  add_dependencies(_native _benchmark)  # which is all that pip builds
endif()

# With this folder of the build on PYTHONPATH, the package can be imported without installing it.
set_target_properties(_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY amasia INSTALL_RPATH "$ORIGIN")
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" amasia/*.py)
foreach(script IN LISTS scripts)
  configure_file(${script} ${script} COPYONLY)
endforeach()

install(TARGETS _native LIBRARY DESTINATION amasia COMPONENT python EXCLUDE_FROM_ALL)
# A wheel carries these two, so that it runs where they are not installed.
foreach(library hwy::hwy fmt::fmt)
  get_target_property(kind ${library} TYPE)
  if(kind STREQUAL "SHARED_LIBRARY")
    install(FILES $<TARGET_FILE:${library}> RENAME $<TARGET_SONAME_FILE_NAME:${library}> DESTINATION amasia
            COMPONENT python EXCLUDE_FROM_ALL)
  endif()
endforeach()
