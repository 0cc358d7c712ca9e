# Each layer uses only those before it.
add_subdirectory(core)
add_subdirectory(files)
if(AMASIA_TOOLS)
  add_subdirectory(harness)
endif()

# What a program gets with any backend.
add_library(amasia_common INTERFACE)
add_library(amasia::common ALIAS amasia_common)
set_target_properties(amasia_common PROPERTIES EXPORT_NAME common)
target_link_libraries(amasia_common INTERFACE amasia::files amasia::core)
install(TARGETS amasia_common EXPORT AmasiaTargets)
